/* Reads a formula, a subset of Python, into a graph. */
#ifndef FORMULA_PARSE_H
#define FORMULA_PARSE_H

#include "formula/graph.h"

int parse_formula(graph *graph, const char *formula, int binding_count, const shoal_binding *bindings);

#endif
