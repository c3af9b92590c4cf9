/* The bins of sum(h, n) on a device, whose totals must not depend on which thread comes first.

   A GPU adds atomically, to integers: a floating-point bin is an exact sum there, and is rounded at the end. The CPU
   has private `copies`. Task g uses that of g modulo `copies`, and no launch has more tasks than that. */
#ifndef LOOP_BINS_H
#define LOOP_BINS_H

#include "loop/tiling.h"

/* 0 on a GPU. */
int64_t bins_copies(device *device, const job *job, const tiling *tiling);

/* Makes a clause's bins, all 0; and adds them to its view. */
int bins_make(device *device, const shoal_clause *sum, const tiling *tiling, shoal_array **bins);
int bins_gather(const shoal_clause *sum, const shoal_array *bins);

/* Appends what a GPU's kernel needs to add to floating-point bins. */
void bins_write_exact(text *source);

#endif
