/* Whole numbers to words and back, on the host and in linear time. */
#ifndef PRIMES_RING_WORDS_H
#define PRIMES_RING_WORDS_H

#include <gmp.h>

#include "weighting.h"

/* Cuts a number of either sign into balanced words. It has `bits` bits at most, and the top word takes what is left. */
void words_from_number(const weighting *of, const mpz_t number, int32_t *words);

/* The words may have any values. */
void words_to_number(const weighting *of, const int32_t *words, mpz_t number);

#endif
