/* Turns a convolution's sums back into words, in one loop on their device. */
#ifndef PRIMES_RING_CARRY_H
#define PRIMES_RING_CARRY_H

#include <shoal/array.h>

#include "weighting.h"

/* The words get the value of the sums plus addend/k. They are balanced, but for a few that are up to three times as
   large. */
int carry_sums(const weighting *of, const shoal_array *sums, int addend, shoal_array *words);

#endif
