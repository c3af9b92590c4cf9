/* A formula as a graph of typed, shaped nodes, each after those that it uses. */
#ifndef FORMULA_GRAPH_H
#define FORMULA_GRAPH_H

#include <shoal/formula.h>

#include "algorithm/reduce.h"

enum { GRAPH_NODES = 4096, NO_NODE = -1 };

typedef struct node {
    operation operation; /* OP_ARRAY for a reduction too, which its users read as one */
    shoal_type type;
    shape shape;
    int arguments[2]; /* already cast to the type that the operation works in */

    /* A weak node is a Python number, whose value is known: it takes the type of the arrays that it meets. */
    bool is_weak;
    shoal_value value; /* for a weak node, and for OP_NUMBER */

    const shoal_array *array;
    bool is_reduction;
    reduction reduction;
    unsigned axes;

    /* The smallest element of this node, an exponent, must not be negative. */
    bool guards_power;

    /* Used while the graph runs. */
    shoal_array *computed;
    int step;
    bool is_needed;
} node;

typedef struct graph {
    node *nodes;
    int count, capacity;
    device *device;           /* of its arrays, or NULL while it has none */
    const char *device_giver; /* the first array's name */
    int results[SHOAL_MAX_RESULTS], result_count;
    node own_nodes[16]; /* small formulas need no allocation */
} graph;

void graph_start(graph *graph);
void graph_finish(graph *graph);

/* Adds a node as it is. Pointers to nodes do not outlive an addition. */
int graph_add(graph *graph, const node *added, int *index);

/* Adds a named array, or a weak number. */
int graph_add_value(graph *graph, const char *name, shoal_value value, int *index);

/* Gives a node of that type with the same values. A weak integer that the type cannot hold is an error. */
int graph_cast(graph *graph, int of, shoal_type type, int *index);

/* Adds a reduction over the listed axes, which may be negative, or over all if `axes` is NULL. */
int graph_reduce(graph *graph, reduction reduction, int of, const int64_t *axes, int axis_count, bool keeps_axes,
                 int *index);

#define fail_negative_power() \
    fail(SHOAL_ERROR_VALUE, "an integer cannot be raised to a negative integer power: multiply it by 1.0 first")

#endif
