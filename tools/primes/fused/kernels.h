/* Generates and compiles the kernels of one plan. */
#ifndef PRIMES_FUSED_KERNELS_H
#define PRIMES_FUSED_KERNELS_H

#include <shoal/kernel.h>

#include "plan.h"

typedef enum kernel_name { ENTER, LEAVE, CARRY_COLUMNS, SQUARE_ROWS, MULTIPLY_ROWS, CUT_ROWS, KERNELS } kernel_name;

enum { CUTTING_THREADS = 128 };

/* All that the kernels depend on: the numbers k and n are only their arguments. */
typedef struct recipe {
    plan plan;
    int couples;
    bool is_negacyclic;
    int depth; /* the words that a carry from another group passes through */
} recipe;

/* NULL if it fails, with the cause in shoal_error(). */
shoal_kernel *kernel_make(const recipe *recipe, kernel_name name);

#endif
