/* One curve of GMP-ECM's parametrization 3, on the host: b y^2 = x^3 + A x^2 + x modulo an odd N, where
   (A + 2) / 4 = sigma / 2^32. Its starting point has x = 2. A point is (X : Z), for x = X / Z. */
#ifndef ECM_CURVE_H
#define ECM_CURVE_H

#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

enum { LEAST_SIGMA = 2 };

static inline void multiply_mod(mpz_t product, const mpz_t a, const mpz_t b, const mpz_t n) {
    mpz_mul(product, a, b);
    mpz_mod(product, product, n);
}

/* What the curve's discriminant shares with N: modulo those primes it is singular. */
void curve_singular_part(mpz_t part, const mpz_t n, uint32_t sigma);

/* Runs the curve one prime at a time, for when stage 1 has found all of N's factors at once. Gives the first gcd
   that is not 1; or 1, if there is none before `deadline` on clock_seconds' clock. */
void curve_back_off(mpz_t divisor, const mpz_t n, uint32_t sigma, uint64_t b1, double deadline);

/* The line, from malloc, with which `ecm -resume` goes on from x after stage 1. */
char *curve_save_line(const mpz_t n, uint32_t sigma, uint64_t b1, const mpz_t x);

#endif
