/* A Mersenne number whose square root a search could reach is soon split completely, and then needs no more searching.
 */
#ifndef PRIMES_TF_SMALL_H
#define PRIMES_TF_SMALL_H

#include <stdbool.h>
#include <stddef.h>

#include "wide.h"

/* None up to M190 with a prime exponent has more than five prime factors. */
enum { MOST_SMALL_DIVISORS = 1 << 5 };

typedef struct divisors {
    uint128 list[MOST_SMALL_DIVISORS];
    size_t count;
} divisors;

/* Whether 2^p-1 is small, and the primes among the known factors leave 1 or a prime. If so, it lists in ascending order
   all the factors of up to MOST_BITS. */
bool small_divisors(uint32_t exponent, const uint128 *known, size_t count, divisors *all);

#endif
