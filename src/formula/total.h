/* A reduction whose results are kept outside the device, and are gathered there piece by piece. */
#ifndef FORMULA_TOTAL_H
#define FORMULA_TOTAL_H

#include "formula/outside.h"

typedef struct total {
    outside values; /* in the accumulator's type; a mean's are sums */
    outside places; /* for argmin and argmax; otherwise it has no type */
    bool is_complete;
} total;

/* A reduction's total, with no memory yet; and the bytes that it needs. */
total total_of(const graph *graph, const node *reducer);
int64_t total_bytes(const total *own);

/* Gives a reduction its total, which lasts as long as the graph. */
int total_allocate(graph *graph, node *reducer);

/* These add nodes to a piece's graph, as build.h does. In each pair the second is a place, or NO_NODE.
   total_reduce   reduces the piece's part of the reduction's arguments, in place
   total_combine  combines that with what earlier pieces gave
   total_finish   gives the reduction's own value from a complete total, of `length` elements each */
void total_reduce(graph *graph, const node *reducer, int pair[2]);
void total_combine(graph *graph, const node *reducer, const int earlier[2], int pair[2]);
int total_finish(graph *graph, const node *reducer, int64_t length, int of);

#endif
