/* The device's part: for each prime, the n at which it divides a number of a cover. */
#ifndef PRIMES_SIEVE_SCAN_H
#define PRIMES_SIEVE_SCAN_H

#include "cover.h"

/* p divides k*2^n+1 or k*2^n-1, as `sign` says, for each k that is `residue` modulo p. */
typedef struct hit {
    uint64_t p, n, sign, residue;
} hit;

typedef struct hits {
    hit *list; /* from malloc, in no set order, and perhaps with repeats */
    uint64_t count;
} hits;

/* Odd primes in increasing order, each `base` plus its offset; and the n to search. */
typedef struct batch {
    uint64_t base;
    const uint32_t *offsets;
    uint64_t count, n_first, n_last;
} batch;

/* The device's memory for hits. It starts as zeros, and grows. */
typedef struct scanner {
    shoal_array *found, *tally;
    uint64_t capacity;
} scanner;

int scan(scanner *scanner, const cover *cover, form signs, const batch *batch, hits *hits);
void scanner_free(scanner *scanner);

#endif
