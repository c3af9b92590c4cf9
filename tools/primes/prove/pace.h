/* Slices of work for a device: how many products make one, and how long the host may sleep while one runs. */
#ifndef PRIMES_PROVE_PACE_H
#define PRIMES_PROVE_PACE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct pace {
    int64_t products;     /* for the next slice */
    double least_seconds; /* the least that a product has taken, or 0 */
    double began, woke;
    bool may_sleep, has_slept;
} pace;

pace pace_for(int64_t bits);

/* Call these in turn: before queueing a slice, before waiting for it, and after. */
void pace_begin(pace *pace);
void pace_sleep(pace *pace, int64_t products);
void pace_end(pace *pace, int64_t products);

#endif
