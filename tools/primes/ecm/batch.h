/* Curves of consecutive sigmas that climb Montgomery's ladder together, as the host holds them. */
#ifndef ECM_BATCH_H
#define ECM_BATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

#include "ladder_plan.h"

typedef struct batch {
    mpz_srcptr n; /* odd */
    uint32_t first_sigma;
    int64_t count;
    size_t limbs;       /* in a number */
    mp_limb_t *numbers; /* KEPT_NUMBERS for each curve, as ladder_plan.h lists them */
    uint64_t low;       /* the primes up to this are done */
    uint64_t steps;     /* and so are this many bits, from the top, of the next segment of the multiplier */
} batch;

/* Puts the curves at their starting point. `n` must outlive the batch. */
void batch_create(batch *batch, const mpz_t n, uint32_t first_sigma, int64_t count);
void batch_free(batch *batch);
size_t batch_bytes(const batch *batch);

/* The 32-bit words in N. Montgomery's radix is 2^(32 words) on every device. */
int words_of(const mpz_t n);

/* The first curve whose two points do not differ by its base point, or -1. A ladder keeps that difference at every
   step, and one wrong bit at any step loses it for good. */
int64_t batch_find_fault(const batch *batch);

/* Where a curve is after a segment. `common` is gcd(Z, N), `rest` is N without those primes, and x is X / Z modulo
   `rest`. */
typedef struct outcome {
    uint32_t sigma;
    mpz_t common, rest, x;
} outcome;

/* Calls `take` for each curve in turn, and makes the point that it has reached its base for the primes above `high`. */
void batch_settle(batch *batch, uint64_t high, void (*take)(const outcome *outcome, void *context), void *context);

void batch_save(const batch *batch, FILE *to);
bool batch_restore(batch *batch, const void *saved, size_t size);

#endif
