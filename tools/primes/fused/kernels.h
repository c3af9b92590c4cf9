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

/* Compiles side by side all that the recipe can use, since each takes a second or two. Any that fails is left NULL. */
void kernels_make(const recipe *recipe, shoal_kernel **kernels);

#endif
