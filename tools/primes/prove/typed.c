#include "typed.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "expression.h"
#include "report.h"

/* k*2^n + c, in parts of any size. */
typedef struct parts {
    mpz_t k, n;
    int c;
} parts;

/* The length of the first factor of a product; or 0 if the text is no product. */
static size_t factor_length(const char *text) {
    size_t at = 0;
    for (int depth = 0; text[at] && (depth || text[at] != '*'); at++) {
        depth += (text[at] == '(') - (text[at] == ')');
        if (!depth && strchr("+-/", text[at])) return 0;
    }
    return at;
}

static bool multiply_by(parts *parts, const char *text, size_t length) {
    const bool is_power_of_two = !strncmp(text, "2^", 2);
    char *factor = allocated(is_power_of_two ? strndup(text + 2, length - 2) : strndup(text, length));
    mpz_t value;
    mpz_init(value);
    const bool is_read = !expression_evaluate(factor, value) && mpz_sgn(value) >= !is_power_of_two;
    if (is_power_of_two)
        mpz_add(parts->n, parts->n, value);
    else
        mpz_mul(parts->k, parts->k, value);
    mpz_clear(value);
    free(factor);
    return is_read;
}

/* A product and then +1 or -1. Its powers of two are not worked out, so they may be of any size. */
static bool read_product(char *text, parts *parts) {
    const size_t length = strlen(text);
    if (length < 3 || text[length - 1] != '1' || !strchr("+-", text[length - 2])) return false;
    parts->c = text[length - 2] == '+' ? 1 : -1;
    text[length - 2] = 0;
    for (size_t factor; (factor = factor_length(text)) && multiply_by(parts, text, factor); text += factor + 1)
        if (!text[factor]) return true;
    return false;
}

/* M127 and F7. */
static bool read_name(const char *text, parts *parts) {
    const int letter = toupper((unsigned char)*text);
    if ((letter != 'M' && letter != 'F') || !text[1] || text[1 + strspn(text + 1, "0123456789")]) return false;
    mpz_set_ui(parts->k, 1);
    mpz_set_str(parts->n, text + 1, 10);
    parts->c = letter == 'M' ? -1 : 1;
    if (letter == 'F') mpz_ui_pow_ui(parts->n, 2, mpz_cmp_ui(parts->n, 64) < 0 ? mpz_get_ui(parts->n) : 64);
    return true;
}

/* Any other expression is small enough to work out. The sign is the one that leaves the most twos. */
static const char *read_value(const char *text, parts *parts) {
    const char *problem = expression_evaluate(text, parts->k);
    if (problem) return problem;
    if (mpz_sgn(parts->k) < 0) return "is negative";
    parts->c = mpz_fdiv_ui(parts->k, 4) == 1 && mpz_cmp_ui(parts->k, 1) > 0 ? 1 : -1;
    (parts->c > 0 ? mpz_sub_ui : mpz_add_ui)(parts->k, parts->k, 1);
    mpz_set_ui(parts->n, 0);
    return NULL;
}

/* Python's ** becomes ^. */
static char *without_blanks(const char *text, bool has_one_power_sign) {
    char *copy = text_format("%s", text), *to = copy;
    for (; *text; text++) {
        const bool is_power = has_one_power_sign && !strncmp(text, "**", 2);
        const bool parts_digits = to > copy && isalnum((unsigned char)to[-1]) && isalnum((unsigned char)text[1]);
        if (!isspace((unsigned char)*text) || parts_digits) *to++ = (char)(is_power ? '^' : *text);
        text += is_power;
    }
    *to = 0;
    return copy;
}

static int read_parts(const char *text, parts *parts, target *read) {
    char *plain = without_blanks(text, true);
    const char *problem = read_name(plain, parts) || read_product(plain, parts) ? NULL : read_value(text, parts);
    free(plain);
    if (problem && !strchr(text, '^') && !strchr(text, '*'))
        return fail_usage("there is no file \"%.200s\", and it is not a number such as '3*2^1000+1' either", text);
    if (problem) return fail_usage("\"%.60s\" is not K*2^N+1 or K*2^N-1, and as an expression it %s", text, problem);

    const mp_bitcnt_t twos = mpz_scan1(parts->k, 0);
    mpz_tdiv_q_2exp(parts->k, parts->k, twos);
    mpz_add_ui(parts->n, parts->n, twos);
    if (!mpz_fits_ulong_p(parts->k))
        return fail_usage("\"%.60s\" is not K*2^N+1 or K*2^N-1 with K below 2^64: other numbers need another program",
                          text);
    if (mpz_cmp_ui(parts->n, LARGEST_EXPONENT) > 0)
        return fail_usage("\"%.60s\" is too large: " EXPONENT_LIMIT, text, LARGEST_EXPONENT);
    *read = (target){mpz_get_ui(parts->k), (uint32_t)mpz_get_ui(parts->n), (int8_t)parts->c, false};
    return 0;
}

int typed_read(const char *text, target *read) {
    parts parts;
    mpz_init_set_ui(parts.k, 1);
    mpz_init(parts.n);
    const int status = read_parts(text, &parts, read);
    mpz_clears(parts.k, parts.n, NULL);
    return status;
}

char *typed_tidy(const char *text) { return without_blanks(text, false); }
