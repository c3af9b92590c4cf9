/* The numbers that decide a ring's length and how its work is cut, each beside its measurement. */
#ifndef PRIMES_RING_TUNING_H
#define PRIMES_RING_TUNING_H

/* The most bits that a word may have on average at 2^20 words, for k = 1. */
static const double PLAIN_BITS = 18.6, TUNED_BITS = 18.85;

static const double BITS_LOST_AN_OCTAVE = 0.28;

static const double PADDING_GAIN = 0.25;

/* A task of the carry on the CPU, in words. */
enum { CPU_CHUNK = 8192 };

#endif
