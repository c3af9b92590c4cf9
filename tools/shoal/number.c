#include "number.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static number_outcome parse_integer(const char *text, shoal_value *number) {
    const bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    const int base = strncasecmp(digits, "0x", 2) == 0 ? 16 : 10;
    if (base == 16) digits += 2;
    if (!*digits || digits[strspn(digits, base == 16 ? "0123456789abcdefABCDEF" : "0123456789")]) return NOT_A_NUMBER;
    errno = 0;
    *number =
        is_negative ? shoal_value_signed(strtoll(text, NULL, base)) : shoal_value_unsigned(strtoull(text, NULL, base));
    return errno ? NUMBER_TOO_LARGE : NUMBER_READ;
}

static number_outcome parse_inexact(const char *text, shoal_value *number) {
    char *end;
    double real = strtod(text, &end), imaginary;
    if (end == text) return NOT_A_NUMBER;
    if (!*end) {
        *number = shoal_value_real(real);
        return NUMBER_READ;
    }
    if (*end == '+' || *end == '-') {
        imaginary = strtod(end, &end);
    } else {
        imaginary = real;
        real = 0;
    }
    *number = shoal_value_complex(real, imaginary);
    return strcasecmp(end, "j") == 0 ? NUMBER_READ : NOT_A_NUMBER;
}

number_outcome number_parse(const char *text, shoal_value *number) {
    if (strcmp(text, "True") == 0 || strcmp(text, "False") == 0) {
        *number = shoal_value_bool(*text == 'T');
        return NUMBER_READ;
    }
    const number_outcome outcome = parse_integer(text, number);
    return outcome == NOT_A_NUMBER ? parse_inexact(text, number) : outcome;
}
