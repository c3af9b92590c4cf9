/* The bins of sum(h, n) on a device.

   A GPU adds integers atomically, whose order cannot matter. Floats, and all bins on the CPU, get private copies: one
   for each thread of `copies` groups. Group g uses those of g modulo `copies`, and no launch has more groups than that,
   so the order of additions is fixed. */
#ifndef LOOP_BINS_H
#define LOOP_BINS_H

#include "loop/tiling.h"

/* How many groups get private copies; 0 if no clause needs them. */
int64_t bins_copies(device *device, const job *job, const tiling *tiling);

/* Makes a clause's bins, all 0; and adds them to its view. */
int bins_make(device *device, const shoal_clause *sum, const tiling *tiling, shoal_array **bins);
int bins_gather(const shoal_clause *sum, const shoal_array *bins);

#endif
