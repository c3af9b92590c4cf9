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

/* Odd primes from `p` upwards, and the n to search. */
typedef struct batch {
    uint64_t p, n_first, n_last;
    shoal_array *offsets; /* each prime is `base` plus a uint32_t of these, from `start` on; or NULL for p alone */
    uint64_t base, start, count;
} batch;

/* The device's memory for hits. It starts as zeros, and grows. */
typedef struct scanner {
    shoal_array *found, *tally, *zero;
    uint64_t capacity;
} scanner;

int scan(scanner *scanner, const cover *cover, form signs, batch batch, hits *hits);
void scanner_free(scanner *scanner);

#endif
