/* The correctly rounded sum of a source over any of its axes. It has the same bits on every device, since the exact
   sum depends on no order. A sum of exactly 0 is +0, and every NaN is the positive quiet one with no payload. */
#ifndef ALGORITHM_FSUM_H
#define ALGORITHM_FSUM_H

#include "algorithm/source.h"

/* The 32-bit digits of an exact sum, which cover the type's whole range and 58 bits of carries. */
enum { FLOAT32_LIMBS = 11, FLOAT64_LIMBS = 68 };

/* Real and complex types stay, and the rest give float64. */
shoal_type fsum_type(shoal_type of);

/* `axes` has a bit for each summed axis. `out` has the result type, and an element for each kept position. */
int fsum_run(source *source, unsigned axes, shoal_array *out);

#endif
