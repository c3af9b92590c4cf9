/* NumPy 2's rules for the types and shapes of element-wise operations. */
#ifndef FORMULA_INFER_H
#define FORMULA_INFER_H

#include "formula/graph.h"

/* Adds an operation and the casts that it needs. `b` is NO_NODE for a unary one. */
int infer_operation(graph *graph, operation operation, int a, int b, int *index);

#endif
