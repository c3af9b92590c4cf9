/* NumPy 2's rules for the types and shapes of element-wise operations. */
#ifndef FORMULA_INFER_H
#define FORMULA_INFER_H

#include "formula/graph.h"

/* NumPy's result_type, in which weak numbers give way. */
shoal_type infer_common_type(const node *a, const node *b);

/* The same for any number of nodes, all taken as arrays. Some may be NO_NODE. */
shoal_type infer_array_type(const graph *graph, const int *nodes, int count);

/* Broadcasts a result's shape with that of its next operand, or fails. */
int infer_shape(shape *so_far, const shape *next);

/* Adds an operation and the casts that it needs. `b` is NO_NODE for a unary one. Python's operators, between numbers
   alone, give a weak number. */
int infer_operation(graph *graph, operation operation, int a, int b, int *index);

/* The same for a call by name, where numbers alone give a strong one, as np.sqrt(2) does. abs, real and imag are
   Python's. */
int infer_function(graph *graph, operation operation, int a, int b, int *index);

#endif
