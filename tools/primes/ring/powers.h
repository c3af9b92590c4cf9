/* Powers of one number, precise enough that each rounds to the nearest double, or very nearly. */
#ifndef PRIMES_RING_POWERS_H
#define PRIMES_RING_POWERS_H

#include <complex.h>
#include <stdint.h>

/* Each is the product of two entries of short tables, which is many times faster than an exponential. */
typedef struct powers {
    int fine_bits;
    long double complex *fine, *coarse;
} powers;

/* For e^(logarithm * j / count), with j from 0 to count less 1. */
powers powers_create(long double complex logarithm, int64_t count);
void powers_free(powers *powers);

static inline long double complex power_at(const powers *of, int64_t j) {
    return of->coarse[j >> of->fine_bits] * of->fine[j & ((1 << of->fine_bits) - 1)];
}

/* The same, where the logarithm is real. */
static inline long double real_power_at(const powers *of, int64_t j) {
    return creall(of->coarse[j >> of->fine_bits]) * creall(of->fine[j & ((1 << of->fine_bits) - 1)]);
}

#endif
