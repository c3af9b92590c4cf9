#include "number.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "expression.h"
#include "report.h"

_Static_assert(sizeof(unsigned long) == sizeof(uint64_t), "GMP's _ui functions must take 64 bits");

enum { QUOTED = 60 };

static int refuse(const char *what, const char *text, const char *problem) {
    return fail_usage("%s: \"%.*s%s\" %s", what, QUOTED, text, strlen(text) > QUOTED ? "..." : "", problem);
}

int number_read(const char *what, const char *text, int most_bits, mpz_t value) {
    const char *problem = expression_evaluate(text, value);
    if (problem) return refuse(what, text, problem);
    if (mpz_sgn(value) < 0) return refuse(what, text, "is negative");
    const size_t bits = mpz_sizeinbase(value, 2);
    if (bits <= (size_t)most_bits) return 0;
    char size[80];
    snprintf(size, sizeof size, "has %zu bits, and the limit is %d", bits, most_bits);
    return refuse(what, text, size);
}

int number_read_u64(const char *what, const char *text, uint64_t least, uint64_t most, uint64_t *value) {
    mpz_t number;
    mpz_init(number);
    const char *problem = expression_evaluate(text, number);
    char range[96];
    snprintf(range, sizeof range, "is out of range: give a number from %" PRIu64 " to %" PRIu64, least, most);
    if (!problem && (mpz_cmp_ui(number, least) < 0 || mpz_cmp_ui(number, most) > 0)) problem = range;
    *value = mpz_get_ui(number);
    mpz_clear(number);
    return problem ? refuse(what, text, problem) : 0;
}

/* Gives the two ends' texts. The caller frees the first. */
static int split_range(const char *what, const char *text, char **first, const char **last) {
    const char *colon = strchr(text, ':');
    if (colon && (colon == text || !colon[1] || strchr(colon + 1, ':')))
        return refuse(what, text, "is not a range: give both ends, as in 3:9999");
    if (!colon && (strchr(text, '-') || strstr(text, "..")) && !text[strspn(text, "0123456789_.eE-KMGTPkmgtp")])
        return refuse(what, text, "is not a range: put a colon between its ends, as in 3:9999");
    *first = allocated(strndup(text, strcspn(text, ":")));
    *last = colon ? colon + 1 : text;
    return 0;
}

static int refuse_backwards(const char *what, const char *text) {
    return refuse(what, text, "ends before it starts: put the smaller end first");
}

int number_read_range(const char *what, const char *text, int most_bits, mpz_t first, mpz_t last) {
    char *first_text;
    const char *last_text;
    TRY(split_range(what, text, &first_text, &last_text));
    const int status = number_read(what, first_text, most_bits, first);
    free(first_text);
    TRY(status);
    TRY(number_read(what, last_text, most_bits, last));
    return mpz_cmp(first, last) > 0 ? refuse_backwards(what, text) : 0;
}

int number_read_range_u64(const char *what, const char *text, uint64_t least, uint64_t most, uint64_t *first,
                          uint64_t *last) {
    char *first_text;
    const char *last_text;
    TRY(split_range(what, text, &first_text, &last_text));
    const int status = number_read_u64(what, first_text, least, most, first);
    free(first_text);
    TRY(status);
    TRY(number_read_u64(what, last_text, least, most, last));
    return *first > *last ? refuse_backwards(what, text) : 0;
}

int number_read_exponent(const char *what, const char *text, uint32_t most, uint32_t *exponent) {
    while (isspace((unsigned char)*text)) text++;
    if (toupper((unsigned char)*text) == 'M' && text[1]) text++;
    uint64_t value;
    TRY(number_read_u64(what, text, 2, most, &value));
    *exponent = (uint32_t)value;
    return 0;
}

int number_check_exponent(uint32_t exponent) {
    for (uint32_t divisor = 2; divisor <= exponent / divisor; divisor++)
        if (exponent % divisor == 0)
            return fail_usage("P must be prime, and %u is %u * %u: so M%u has the factor 2^%u-1", exponent, divisor,
                              exponent / divisor, exponent, divisor);
    return 0;
}

/* mpz_sizeinbase may give one too many. */
size_t number_digits(const mpz_t number) {
    const size_t most = mpz_sizeinbase(number, 10);
    mpz_t least;
    mpz_init(least);
    mpz_ui_pow_ui(least, 10, most - 1);
    const bool has_fewer = mpz_cmp(number, least) < 0;
    mpz_clear(least);
    return most - has_fewer;
}
