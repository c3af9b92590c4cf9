/* The host's numbers: candidates and their k fit 128 bits, and GMP does the rest. */
#ifndef PRIMES_TF_WIDE_H
#define PRIMES_TF_WIDE_H

#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

__extension__ typedef unsigned __int128 uint128;

enum { MOST_BITS = 95 };

static inline uint128 candidate_of(uint32_t exponent, uint128 k) { return 2 * k * exponent + 1; }

static inline int wide_length(uint128 number) {
    int bits = 0;
    for (; number; number >>= 1) bits++;
    return bits;
}

static inline void set_wide(mpz_t to, uint128 number) { mpz_import(to, 1, 1, sizeof number, 0, 0, &number); }

/* The number must fit. */
static inline uint128 get_wide(const mpz_t from) {
    uint128 number = 0;
    mpz_export(&number, NULL, 1, sizeof number, 0, 0, from);
    return number;
}

static inline void set_mersenne(mpz_t to, uint32_t exponent) {
    mpz_ui_pow_ui(to, 2, exponent);
    mpz_sub_ui(to, to, 1);
}

#endif
