/* Runs a graph: one kernel for each reduction and each result, with the element-wise work before it fused in. */
#ifndef FORMULA_RUN_H
#define FORMULA_RUN_H

#include "formula/graph.h"

/* Gives a new array for each of the graph's results. */
int run_graph(graph *graph, shoal_array **results);

#endif
