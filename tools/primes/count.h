/* Small operations on counts. */
#ifndef PRIMES_COUNT_H
#define PRIMES_COUNT_H

#include <stdint.h>

static inline uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline int order_of(uint64_t a, uint64_t b) { return (a > b) - (a < b); }
static inline uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }
static inline int bit_length(uint64_t a) { return a ? 64 - __builtin_clzll(a) : 0; }

static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* An estimate, as a count from 1 to `most`. */
static inline uint64_t count_within(double estimate, uint64_t most) {
    return estimate >= (double)most ? most : estimate > 1 ? (uint64_t)estimate : 1;
}

#endif
