/* The plain path: weighted convolutions by shoal's FFT, on any device. It answers as fused/fused.h does. */
#ifndef PRIMES_RING_PLAIN_H
#define PRIMES_RING_PLAIN_H

#include <shoal/array.h>

#include "weighting.h"

typedef struct plain plain;

int plain_create(const weighting *weighting, plain **made);
void plain_free(plain *plain);

/* The sums of a times b, which may be the same array. */
int plain_multiply(plain *plain, const shoal_array *a, const shoal_array *b, shoal_array *sums);

/* The furthest that any sum lay from a whole number since the last call. It waits for the queue. */
int plain_round_off(plain *plain, double *worst);

#endif
