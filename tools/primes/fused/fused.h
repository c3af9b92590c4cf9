/* The tuned path: weighted convolutions by group kernels that are generated for the length.

   Words are int32 and sums are int64, `length` of each in their natural order, on the current device. Functions only
   queue their work, apart from fused_round_off. Those that return int give 0, or report why and give the status. */
#ifndef PRIMES_FUSED_FUSED_H
#define PRIMES_FUSED_FUSED_H

#include <shoal/array.h>
#include <stdbool.h>

#include "ring/weighting.h"

typedef struct fused fused;

/* Without `may_carry`, as for padded words, the kernel that carries is not compiled. */
int fused_create(const weighting *weighting, bool may_carry, fused **made);
void fused_free(fused *fused);

/* The sums of a times b, which may be the same array. */
int fused_multiply(fused *fused, const shoal_array *a, const shoal_array *b, shoal_array *sums);

/* Whether the kernels can carry too, which takes words that are wide enough for k. */
bool fused_can_carry(const fused *fused);

/* If so: applies x <- x^2 + addend to the words count - 1 times, and gives the sums of one more squaring. The words
   are left as they were. */
int fused_square(fused *fused, const shoal_array *words, int64_t count, int addend, shoal_array *sums);

/* The furthest that any sum lay from a whole number since the last call. It waits for the queue. */
int fused_round_off(fused *fused, double *worst);

#endif
