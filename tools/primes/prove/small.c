#include "small.h"

/* A square m^2 = k*2^n+1 has m within 1 of a multiple of 2^(n-1), so k is at least 2^(n-2)-1. */
enum { LARGEST_N_OF_A_SQUARE = 66 };

/* No composite below the bound is a strong probable prime to all these bases (Sorenson and Webster, 2015). */
static const unsigned bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41};
static const char proved_below[] = "3317044064679887385961981";

bool small_applies(form form, const mpz_t number) {
    return form.n < 3 || (form.n < 64 && form.k >> form.n) ||
           (form.n <= LARGEST_N_OF_A_SQUARE && mpz_perfect_square_p(number));
}

static bool is_strong_probable_prime(const mpz_t number, unsigned base) {
    if (mpz_divisible_ui_p(number, base)) return mpz_cmp_ui(number, base) == 0;
    mpz_t minus_one, odd, power;
    mpz_inits(minus_one, odd, power, NULL);
    mpz_sub_ui(minus_one, number, 1);
    const mp_bitcnt_t twos = mpz_scan1(minus_one, 0);
    mpz_tdiv_q_2exp(odd, minus_one, twos);
    mpz_set_ui(power, base);
    mpz_powm(power, power, odd, number);
    bool passes = mpz_cmp_ui(power, 1) == 0;
    for (mp_bitcnt_t k = 0; k < twos && !passes; k++) {
        passes = mpz_cmp(power, minus_one) == 0;
        mpz_powm_ui(power, power, 2, number);
    }
    mpz_clears(minus_one, odd, power, NULL);
    return passes;
}

static verdict verdict_on(const mpz_t number) {
    for (size_t k = 0; k < sizeof bases / sizeof *bases; k++)
        if (!is_strong_probable_prime(number, bases[k])) return COMPOSITE;
    mpz_t bound;
    mpz_init_set_str(bound, proved_below, 10);
    const bool is_proved = mpz_cmp(number, bound) < 0;
    mpz_clear(bound);
    return is_proved ? PRIME : mpz_probab_prime_p(number, 25) ? PROBABLY_PRIME : COMPOSITE;
}

void small_decide(const mpz_t number, outcome *outcome) {
    if (mpz_cmp_ui(number, 2) < 0) {
        outcome_set(outcome, COMPOSITE, NO_RESIDUE, NULL, number);
        return;
    }
    mpz_t residue, exponent;
    mpz_init_set_ui(residue, 3);
    mpz_init(exponent);
    mpz_sub_ui(exponent, number, 1);
    mpz_powm(residue, residue, exponent, number);
    outcome_set(outcome, verdict_on(number), FERMAT_RESIDUE, residue, number);
    mpz_clears(residue, exponent, NULL);
}
