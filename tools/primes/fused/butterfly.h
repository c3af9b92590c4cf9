/* Writes discrete Fourier transforms of a few points as straight code, in the terms of fused_complex.cl. */
#ifndef PRIMES_FUSED_BUTTERFLY_H
#define PRIMES_FUSED_BUTTERFLY_H

#include <stdio.h>

enum { MOST_RADIX = 32 };

/* Defines butterfly_STAGE(number *v), in place and in order, and TURNS_STAGE, the parts of the roots that it uses. */
void butterfly_write(FILE *to, int stage, int radix);

#endif
