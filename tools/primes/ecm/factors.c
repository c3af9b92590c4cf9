#include "factors.h"

#include <string.h>

#include "number.h"
#include "report.h"

/* With 24 rounds or fewer, GMP's test is Baillie-PSW alone. */
static bool is_probable_prime(const mpz_t number) { return mpz_probab_prime_p(number, 24) != 0; }

static void take_roots(mpz_t value) {
    mpz_t root;
    mpz_init(root);
    while (mpz_perfect_power_p(value)) {
        for (unsigned long degree = 2; !mpz_root(root, value, degree); degree++) continue;
        mpz_swap(value, root);
    }
    mpz_clear(root);
}

static void add_part(factors *known, const mpz_t value) {
    part added = {0};
    mpz_init_set(added.value, value);
    take_roots(added.value);
    added.is_prime = is_probable_prime(added.value);
    int at = known->count++;
    for (; at && mpz_cmp(known->parts[at - 1].value, added.value) > 0; at--) known->parts[at] = known->parts[at - 1];
    known->parts[at] = added;
}

/* The caller clears the part's value. */
static part remove_part(factors *known, int at) {
    const part removed = known->parts[at];
    memmove(known->parts + at, known->parts + at + 1, (size_t)(--known->count - at) * sizeof(part));
    return removed;
}

/* Makes `value`, which it uses up, a product of powers of parts. Returns whether the parts changed. */
static bool refine(factors *known, mpz_t value) {
    mpz_t common;
    mpz_init(common);
    bool has_changed = false;
    for (int k = 0; k < known->count && !has_changed && mpz_cmp_ui(value, 1) > 0; k++) {
        mpz_remove(value, value, known->parts[k].value);
        if (known->parts[k].is_prime) continue;
        mpz_gcd(common, value, known->parts[k].value);
        has_changed = mpz_cmp_ui(common, 1) > 0;
        if (!has_changed) continue;

        part split = remove_part(known, k);
        mpz_remove(split.value, split.value, common);
        refine(known, common);
        refine(known, split.value);
        refine(known, value);
        mpz_clear(split.value);
    }
    mpz_clear(common);
    if (has_changed || mpz_cmp_ui(value, 1) == 0) return has_changed;
    add_part(known, value);
    return true;
}

void factors_start(factors *known, const mpz_t number) {
    mpz_t value;
    mpz_init_set_ui(value, mpz_even_p(number) ? 2 : 1);
    refine(known, value);
    mpz_set(value, number);
    refine(known, value);
    mpz_clear(value);
}

static int find_part(const factors *known, const mpz_t value) {
    for (int k = 0; k < known->count; k++)
        if (mpz_cmp(known->parts[k].value, value) == 0) return k;
    return -1;
}

bool factors_add(factors *known, const mpz_t divisor) {
    mpz_t value;
    mpz_init_set(value, divisor);
    const bool has_changed = refine(known, value);
    mpz_clear(value);
    const int at = find_part(known, divisor);
    if (at < 0 || known->parts[at].was_given) return has_changed;
    known->parts[at].was_given = true;
    return true;
}

void factors_clear(factors *known) {
    while (known->count) mpz_clear(known->parts[--known->count].value);
}

bool factors_are_complete(const factors *known) {
    for (int k = 0; k < known->count; k++)
        if (!known->parts[k].is_prime) return false;
    return true;
}

bool factors_have_prime(const factors *known, const mpz_t number) {
    const int at = find_part(known, number);
    return at >= 0 && known->parts[at].is_prime;
}

char *factors_describe(const factors *known, const mpz_t number) {
    char *text = NULL;
    size_t size;
    FILE *to = allocated(open_memstream(&text, &size));
    mpz_t rest;
    mpz_init(rest);
    for (int k = 0; k < known->count; k++) {
        const part *part = &known->parts[k];
        const unsigned long exponent = mpz_remove(rest, number, part->value);
        gmp_fprintf(to, "%s%Zd", k ? " * " : "", part->value);
        if (exponent > 1) fprintf(to, "^%lu", exponent);
        if (!part->is_prime) fprintf(to, " (composite, %zu digits)", number_digits(part->value));
    }
    mpz_clear(rest);
    fclose(to);
    return allocated(text);
}

void factors_save(const factors *known, FILE *to) {
    for (int k = 0; k < known->count; k++)
        gmp_fprintf(to, "%Zd %d\n", known->parts[k].value, known->parts[k].was_given);
}

bool factors_restore(factors *known, FILE *from) {
    factors_clear(known);
    mpz_t value;
    mpz_init(value);
    int was_given;
    while (known->count < MOST_PARTS && gmp_fscanf(from, "%Zd %d", value, &was_given) == 2 &&
           mpz_cmp_ui(value, 1) > 0) {
        add_part(known, value);
        known->parts[known->count - 1].was_given = was_given;
    }
    mpz_clear(value);
    return known->count && feof(from);
}
