#include "expression.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* With these limits the worst expression takes a fraction of a second. */
#define MOST_BITS 65536
#define MOST_DEPTH 64
#define MOST_CHARACTERS 20000

#define SPELLED_(number) #number
#define SPELLED(number) SPELLED_(number)

static const char too_large[] = "is too large: no part of an expression may pass " SPELLED(MOST_BITS) " bits";
static const char not_whole[] = "is not a whole number";

typedef struct parser {
    const char *at, *problem;
    int depth;
} parser;

static bool refuse(parser *parser, const char *problem) {
    parser->problem = problem;
    return false;
}

static bool fits(parser *parser, const mpz_t value) {
    return mpz_sizeinbase(value, 2) <= MOST_BITS || refuse(parser, too_large);
}

static bool take(parser *parser, const char *symbol) {
    while (isspace((unsigned char)*parser->at)) parser->at++;
    if (strncmp(parser->at, symbol, strlen(symbol)) != 0) return false;
    parser->at += strlen(symbol);
    return true;
}

static bool is_digit(char character, int base) {
    return base == 16 ? isxdigit((unsigned char)character) : isdigit((unsigned char)character);
}

/* Appends digits to `value`, and counts them. An underscore may stand between two. */
static long read_digits(parser *parser, int base, mpz_t value) {
    long count = 0;
    for (; is_digit(*parser->at, base); count++) {
        const int digit = tolower((unsigned char)*parser->at++);
        mpz_mul_ui(value, value, (unsigned long)base);
        mpz_add_ui(value, value, (unsigned long)(isdigit(digit) ? digit - '0' : digit - 'a' + 10));
        if (*parser->at == '_' && is_digit(parser->at[1], base)) parser->at++;
    }
    return count;
}

/* Reads e9 or a suffix. It applies a power of two, and gives a power of ten. */
static long read_scale(parser *parser, mpz_t value) {
    static const char suffixes[] = "KMGTPkmgtp";
    const char *at = parser->at, *suffix = *at ? strchr(suffixes, *at) : NULL;
    if (suffix) {
        const long thousands = (suffix - suffixes) % 5 + 1;
        parser->at++;
        if (isupper((unsigned char)*suffix)) return 3 * thousands;
        mpz_mul_2exp(value, value, (mp_bitcnt_t)(10 * thousands));
        return 0;
    }
    if ((*at != 'e' && *at != 'E') || !is_digit(at[at[1] == '+' || at[1] == '-' ? 2 : 1], 10)) return 0;
    char *end;
    const long tens = strtol(at + 1, &end, 10);
    parser->at = end;
    return tens > MOST_BITS ? MOST_BITS : tens < -MOST_BITS ? -MOST_BITS : tens;
}

static bool read_literal(parser *parser, mpz_t value) {
    mpz_set_ui(value, 0);
    if (parser->at[0] == '0' && tolower((unsigned char)parser->at[1]) == 'x' && is_digit(parser->at[2], 16)) {
        parser->at += 2;
        read_digits(parser, 16, value);
        return fits(parser, value);
    }
    if (!read_digits(parser, 10, value))
        return refuse(parser, *parser->at ? "is not a number: write one such as 1000, 42070e9, 5G or 2^64-1"
                                          : "lacks a number at its end");
    long tens = 0;
    if (*parser->at == '.') {
        parser->at++;
        tens = -read_digits(parser, 10, value);
    }
    tens += read_scale(parser, value);

    mpz_t scale;
    mpz_init(scale);
    mpz_ui_pow_ui(scale, 10, (unsigned long)labs(tens));
    const bool is_whole = tens >= 0 || mpz_divisible_p(value, scale);
    (tens >= 0 ? mpz_mul : mpz_tdiv_q)(value, value, scale);
    mpz_clear(scale);
    return is_whole ? fits(parser, value) : refuse(parser, not_whole);
}

/* The operand of something that grows at least as fast as 2^n. */
static bool as_count(parser *parser, const mpz_t value, unsigned long *count) {
    if (mpz_sgn(value) < 0) return refuse(parser, not_whole);
    if (mpz_cmp_ui(value, MOST_BITS) > 0) return refuse(parser, too_large);
    *count = mpz_get_ui(value);
    return true;
}

static bool set_power_of_two(parser *parser, mpz_t value) {
    unsigned long exponent;
    if (!as_count(parser, value, &exponent)) return false;
    mpz_ui_pow_ui(value, 2, exponent);
    return true;
}

static bool read_sum(parser *parser, mpz_t value);

static bool read_operand(parser *parser, mpz_t value) {
    if (take(parser, "("))
        return read_sum(parser, value) && (take(parser, ")") || refuse(parser, "lacks an operator or a `)`"));
    const int letter = toupper((unsigned char)*parser->at);
    if ((letter != 'M' && letter != 'F') || !is_digit(parser->at[1], 10)) return read_literal(parser, value);
    parser->at++;
    if (!read_literal(parser, value) || !set_power_of_two(parser, value)) return false;
    if (letter == 'F' && !set_power_of_two(parser, value)) return false;
    (letter == 'F' ? mpz_add_ui : mpz_sub_ui)(value, value, 1);
    return fits(parser, value);
}

/* n! is the factorial, n!! the double factorial and n# the primorial, as in GMP-ECM. */
static bool read_factorial(parser *parser, mpz_t value) {
    if (!read_operand(parser, value)) return false;
    void (*const function)(mpz_ptr, unsigned long) = take(parser, "!!")  ? mpz_2fac_ui
                                                     : take(parser, "!") ? mpz_fac_ui
                                                     : take(parser, "#") ? mpz_primorial_ui
                                                                         : NULL;
    unsigned long count;
    if (!function) return true;
    if (!as_count(parser, value, &count)) return false;
    function(value, count);
    return fits(parser, value);
}

static bool apply(parser *parser, char symbol, mpz_t left, const mpz_t right) {
    unsigned long exponent;
    switch (symbol) {
    case '+': mpz_add(left, left, right); break;
    case '-': mpz_sub(left, left, right); break;
    case '*': mpz_mul(left, left, right); break;
    case '/':
        if (!mpz_sgn(right)) return refuse(parser, "divides by zero");
        if (!mpz_divisible_p(left, right)) return refuse(parser, "has a division that leaves a remainder");
        mpz_divexact(left, left, right);
        break;
    default:
        if (!as_count(parser, right, &exponent)) return false;
        if ((uint64_t)(mpz_sizeinbase(left, 2) - 1) * exponent > MOST_BITS) return refuse(parser, too_large);
        mpz_pow_ui(left, left, exponent);
    }
    return fits(parser, left);
}

static bool read_and_apply(parser *parser, char symbol, mpz_t left, bool (*read_right)(struct parser *, mpz_t)) {
    mpz_t right;
    mpz_init(right);
    const bool succeeded = read_right(parser, right) && apply(parser, symbol, left, right);
    mpz_clear(right);
    return succeeded;
}

/* Every recursion passes through here, so this is where depth is counted. */
static bool read_power(parser *parser, mpz_t value) {
    if (++parser->depth > MOST_DEPTH) return refuse(parser, "is nested more than " SPELLED(MOST_DEPTH) " deep");
    bool succeeded;
    if (take(parser, "-")) {
        succeeded = read_power(parser, value);
        mpz_neg(value, value);
    } else {
        take(parser, "+");
        succeeded = read_factorial(parser, value);
        if (succeeded && (take(parser, "^") || take(parser, "**")))
            succeeded = read_and_apply(parser, '^', value, read_power);
    }
    parser->depth--;
    return succeeded;
}

static bool read_product(parser *parser, mpz_t value) {
    bool succeeded = read_power(parser, value);
    while (succeeded && (take(parser, "*") || take(parser, "/")))
        succeeded = read_and_apply(parser, parser->at[-1], value, read_power);
    return succeeded;
}

static bool read_sum(parser *parser, mpz_t value) {
    bool succeeded = read_product(parser, value);
    while (succeeded && (take(parser, "+") || take(parser, "-")))
        succeeded = read_and_apply(parser, parser->at[-1], value, read_product);
    return succeeded;
}

const char *expression_evaluate(const char *text, mpz_t value) {
    if (strlen(text) > MOST_CHARACTERS) return "is longer than " SPELLED(MOST_CHARACTERS) " characters";
    parser parser = {.at = text};
    if (!read_sum(&parser, value)) return parser.problem;
    if (*parser.at == ',') return "has a comma: group digits as in 1_000_000, or not at all";
    if (*parser.at == ')') return "has a `)` too many";
    return *parser.at ? "is not a number: write one such as 1000, 42070e9, 5G or 2^64-1" : NULL;
}
