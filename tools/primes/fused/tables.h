/* The roots and weights that the kernels read, on the current device. */
#ifndef PRIMES_FUSED_TABLES_H
#define PRIMES_FUSED_TABLES_H

#include <shoal/array.h>

#include "plan.h"
#include "ring/weighting.h"

typedef struct tables {
    shoal_array *column_roots, *middle_roots, *row_roots, *row_shifts;
    shoal_array *weights, *marks;
} tables;

/* A cyclic transform has one more, since two of its frequencies are their own negatives. */
static inline int couples_of(const weighting *weighting, const plan *plan) {
    return plan_height(plan) / 2 + (weighting->c < 0);
}

int tables_create(const weighting *weighting, const plan *plan, tables *made);
void tables_free(tables *tables);

#endif
