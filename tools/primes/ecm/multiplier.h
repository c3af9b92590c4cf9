/* What stage 1 multiplies a point by: the product of the largest power, not above B1, of each prime. That has 1.44 bits
   for each unit of B1, so it is made in segments of primes, which are applied one after another. */
#ifndef ECM_MULTIPLIER_H
#define ECM_MULTIPLIER_H

#include <primesieve.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

enum { MULTIPLIER_LEVELS = 40 };

typedef struct multiplier {
    uint64_t low, high; /* the segment has the primes above `low`, up to `high` */
    bool is_ready;
    mpz_t value; /* once it is ready */

    /* A product tree under way: level k holds the product of 2^k leaves, if that bit of `leaves` is set. */
    primesieve_iterator primes;
    uint64_t next_prime, leaves;
    mpz_t levels[MULTIPLIER_LEVELS];
} multiplier;

void multiplier_init(multiplier *multiplier);
void multiplier_clear(multiplier *multiplier);

/* Works for a short while on the segment that follows `low`, which is 0 or an earlier segment's `high`. Returns whether
   it is ready. B1 is the same in every call. */
bool multiplier_prepare(multiplier *multiplier, uint64_t b1, uint64_t low);

#endif
