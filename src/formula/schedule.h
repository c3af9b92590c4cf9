/* Chooses a stream's passes: which totals to gather, in what order and company, and what has to be held whole. */
#ifndef FORMULA_SCHEDULE_H
#define FORMULA_SCHEDULE_H

#include "formula/pass.h"

/* Does all that must come before these nodes' tiles can be made. */
int schedule_nodes(shoal_stream *stream, const int *nodes, int count);

/* The graph's `fetch`. It stores each node, or else the inputs that it needs, whichever is the smaller. */
int schedule_fetch(graph *graph, const int *nodes, int count);

#endif
