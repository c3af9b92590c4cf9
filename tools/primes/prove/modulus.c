#include "modulus.h"

#include <inttypes.h>
#include <stdio.h>

void modulus_spell(form form, char *text, size_t room) {
    if (form.k == 1)
        snprintf(text, room, "2^%" PRId64 "%+d", form.n, form.c);
    else
        snprintf(text, room, "%" PRIu64 "*2^%" PRId64 "%+d", form.k, form.n, form.c);
}

void modulus_name(form form, char *name, size_t room) {
    if (form.k == 1 && form.c < 0)
        snprintf(name, room, "M%" PRId64, form.n);
    else
        modulus_spell(form, name, room);
}

/* It adds the multiple of the modulus that makes the division exact. */
void modulus_divide(mpz_t value, unsigned long divisor, const mpz_t modulus) {
    mpz_t small, multiple;
    mpz_init_set_ui(small, divisor);
    mpz_init_set_ui(multiple, mpz_fdiv_ui(modulus, divisor));
    mpz_invert(multiple, multiple, small);
    mpz_mul_ui(multiple, multiple, mpz_cdiv_ui(value, divisor));
    mpz_addmul_ui(value, modulus, mpz_fdiv_ui(multiple, divisor));
    mpz_divexact_ui(value, value, divisor);
    mpz_clears(small, multiple, NULL);
}

/* With N = 3^j * M, the answer is a multiple of 3^j, and modulo M the division is an ordinary one. */
void modulus_divide_power_by_nine(mpz_t value, const mpz_t modulus) {
    mpz_t rest;
    mpz_init_set(rest, modulus);
    int threes = 0;
    for (; mpz_divisible_ui_p(rest, 3); threes++) {
        mpz_divexact_ui(rest, rest, 3);
        mpz_divexact_ui(value, value, 3);
    }
    modulus_divide(value, 9, rest);
    while (threes--) mpz_mul_ui(value, value, 3);
    mpz_clear(rest);
}

/* The symbol is multiplicative, so the least odd number that gives -1 is a prime. */
int modulus_proth_base(const mpz_t modulus) {
    int base = 3;
    while (mpz_si_kronecker(base, modulus) != -1) base += 2;
    return base;
}

int modulus_riesel_base(const mpz_t modulus, form form) {
    if (form.k % 3) return 4;
    int base = 3;
    while (mpz_si_kronecker(base - 2, modulus) != 1 || mpz_si_kronecker(base + 2, modulus) != -1) base++;
    return base;
}
