/* Wide numbers to and from their digits. */
#include <shoal/big.h>
#include <stdbool.h>
#include <string.h>

#include "base/error.h"

enum { MOST_LIMBS = 256, MOST_DIGITS = 10 * MOST_LIMBS };

static int check_number(const void *limbs, int count, const void *text) {
    if (!limbs || !text) return fail(SHOAL_ERROR_ARGUMENT, "the %s is NULL", limbs ? "text" : "number");
    if (count < 1 || count > MOST_LIMBS)
        return fail(SHOAL_ERROR_LIMIT, "a number has %d limbs: give from 1 to %d", count, MOST_LIMBS);
    return 0;
}

int shoal_limbs_to_text(const uint32_t *limbs, int count, char *text, size_t size) {
    if (text && size) *text = 0;
    TRY(check_number(limbs, count, text));
    uint32_t rest[MOST_LIMBS];
    char digits[MOST_DIGITS + 1], *const end = digits + MOST_DIGITS, *first = end;
    memcpy(rest, limbs, (size_t)count * sizeof *rest);
    do {
        *--first = (char)('0' + shoal_limbs_short_division_(count, rest, rest, 10));
        while (count && !rest[count - 1]) count--;
    } while (count);
    *end = 0;
    const size_t needed = (size_t)(end - first) + 1;
    if (needed > size) return fail(SHOAL_ERROR_VALUE, "the number needs %zu bytes of text, not %zu", needed, size);
    memcpy(text, first, needed);
    return 0;
}

static uint32_t value_of(char digit) { return (uint32_t)(digit <= '9' ? digit - '0' : (digit | 32) - 'a' + 10); }

int shoal_limbs_from_text(uint32_t *limbs, int count, const char *text) {
    static const char BLANKS[] = " \t\r\n";
    TRY(check_number(limbs, count, text));
    const char *digit = text + strspn(text, BLANKS);
    const bool is_hex = digit[0] == '0' && (digit[1] | 32) == 'x';
    digit += is_hex ? 2 : 0;
    const char *const end = digit + strspn(digit, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
    if (end == digit || end[strspn(end, BLANKS)])
        return fail(SHOAL_ERROR_SYNTAX,
                    "`%.40s` is no unsigned number: write decimal digits, or 0x and hexadecimal ones", text);
    uint32_t value[MOST_LIMBS] = {0};
    for (; digit < end; digit++) {
        uint64_t carry = value_of(*digit);
        for (int i = 0; i < count; i++, carry >>= 32)
            value[i] = (uint32_t)(carry += (uint64_t)value[i] * (is_hex ? 16 : 10));
        if (carry)
            return fail(SHOAL_ERROR_VALUE, "`%.40s` does not fit in %d bits: use a wider type", text, 32 * count);
    }
    memcpy(limbs, value, (size_t)count * sizeof *value);
    return 0;
}
