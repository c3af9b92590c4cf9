/* The host's part: turns the device's hits into factors of a set's candidates, and verifies each. */
#ifndef PRIMES_SIEVE_FACTORS_H
#define PRIMES_SIEVE_FACTORS_H

#include "scan.h"

/* It has no padding, since its bytes go into checkpoints. */
typedef struct factor {
    uint64_t p;
    uint64_t place; /* twice the candidate's index, and 1 more if it is k*2^n-1 that p divides */
} factor;

static inline uint64_t factor_index(factor factor) { return factor.place / 2; }
static inline form factor_sign(factor factor) { return factor.place % 2 ? FORM_MINUS : FORM_PLUS; }

typedef struct factors {
    factor *list;
    uint64_t count, capacity;
} factors;

/* Appends the factors of a slice's candidates, in order of p, n, k and sign. A number is no factor of itself. With
   `skips_struck`, candidates that are already struck out are left out. It sorts the hits, and fails for a false one. */
int factors_from_hits(const set *set, slice slice, bool skips_struck, hits *hits, factors *factors);

/* The hits of the prime 2, which the device cannot take. */
hits hits_of_two(void);

#endif
