/* Whether a formula over host memory should move to a GPU. Its cost is known from its graph, without a trial. */
#ifndef FORMULA_ESTIMATE_H
#define FORMULA_ESTIMATE_H

#include "formula/graph.h"

bool estimate_gpu_pays(const graph *dry);

#endif
