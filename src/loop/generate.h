/* A loop's kernel: the translated body as a function of one iteration, inside loop_gpu.cl or loop_cpu.cl. */
#ifndef LOOP_GENERATE_H
#define LOOP_GENERATE_H

#include "device/launch.h"
#include "loop/tiling.h"

/* Its parameters are the buffer for results, the plan, then for each clause in turn: memory and its inner extents, a
   value, or a result's starting value. */
int loop_kernel(device *device, const job *job, const form *form, kernel **found);

/* The type in which a device keeps a result. Integer sums are unsigned there, since a part may overflow where the whole
   does not. */
shoal_type result_type(const shoal_clause *clause);

#endif
