#include "targets.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "expression.h"
#include "number.h"
#include "report.h"
#include "sieve/candidate.h"

#define TOO_LARGE "the exponent may be %d at most"

static void set_one(targets *read, target target) {
    read->list = allocated(malloc(sizeof target));
    read->list[0] = target;
    read->count = 1;
}

int targets_read_exponent(const char *text, targets *read) {
    const char *number = text + strspn(text, " \t");
    if (toupper((unsigned char)*number) == 'M' && number[1]) number++;
    uint64_t exponent;
    TRY(number_read_u64("P", number, 2, LARGEST_EXPONENT, &exponent));
    set_one(read, (target){1, (uint32_t)exponent, -1, false});
    return 0;
}

/* ---- Expressions ---- */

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

static int read_parts(const char *text, parts *parts, targets *read) {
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
        return fail_usage("\"%.60s\" is too large: " TOO_LARGE, text, LARGEST_EXPONENT);
    set_one(read, (target){mpz_get_ui(parts->k), (uint32_t)mpz_get_ui(parts->n), (int8_t)parts->c, false});
    read->typed = without_blanks(text, false);
    return 0;
}

static int read_expression(const char *text, targets *read) {
    parts parts;
    mpz_init_set_ui(parts.k, 1);
    mpz_init(parts.n);
    const int status = read_parts(text, &parts, read);
    mpz_clears(parts.k, parts.n, NULL);
    return status;
}

/* ---- Files ---- */

static int take_candidates(const candidate_file *file, targets *read) {
    read->list = allocated(calloc(file->count + 1, sizeof *read->list));
    for (; read->count < file->count; read->count++) {
        const candidate *from = &file->candidates[read->count];
        if (from->n > LARGEST_EXPONENT)
            return fail("%s lists %" PRIu64 "*2^%" PRIu32 ", and " TOO_LARGE ": remove that candidate", read->path,
                        from->k, from->n, LARGEST_EXPONENT);
        read->list[read->count] =
            (target){from->k, from->n, from->form == FORM_MINUS ? -1 : 1, from->form == FORM_TWIN};
    }
    return 0;
}

int targets_read(const char *text, targets *read) {
    if (access(text, F_OK)) return read_expression(text, read);
    read->path = text;
    candidate_file file;
    int status = candidates_read(text, &file);
    if (!status) status = take_candidates(&file, read);
    free(file.candidates);
    return status;
}

void targets_free(targets *targets) {
    free(targets->list);
    free(targets->typed);
}

uint32_t targets_checksum(const targets *targets) {
    uLong crc = 0;
    for (const target *at = targets->list; at < targets->list + targets->count; at++) {
        const int64_t fields[] = {(int64_t)at->k, at->n, at->is_twin ? 0 : at->c};
        crc = crc32_z(crc, (const Bytef *)fields, sizeof fields);
    }
    return (uint32_t)crc;
}
