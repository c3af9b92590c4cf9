/* The sieve's work is a sequence of portions, and the frame counts it in units.

   Each number from the first p to the last is a portion. But a small prime divides so many candidates that its factors
   would not fit in memory, so such a number is several portions, each a slice of the candidates.

   Units are to be of about equal work, for the time left to mean something. So a portion with many factors takes up
   many units, and belongs to the span that has the first of them. */
#ifndef PRIMES_SIEVE_UNITS_H
#define PRIMES_SIEVE_UNITS_H

#include "set.h"

typedef struct extent {
    uint64_t p_first, p_last; /* from 2, and in order */
    uint64_t candidates;      /* from 1 */
} extent;

typedef struct portion {
    uint64_t p;
    slice slice;
    uint64_t slices_left; /* of this p, with this one */
} portion;

portion portion_at(const extent *extent, uint64_t index);

/* How many portions come first that are not left to a supply of primes: slices, and the number 2. */
uint64_t portions_sliced(const extent *extent);

/* How many portions start before a unit, and how many units come before a portion. Past the end, they give all. */
uint64_t portions_before(const extent *extent, uint64_t unit);
uint64_t units_before(const extent *extent, uint64_t portion);

#endif
