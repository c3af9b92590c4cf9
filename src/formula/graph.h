/* A formula as a graph of typed, shaped nodes, each after those that it uses. A node is a recipe, not an array, until
   run.h computes it. Pointers to nodes do not outlive an addition. */
#ifndef FORMULA_GRAPH_H
#define FORMULA_GRAPH_H

#include <shoal/formula.h>

#include "algorithm/reduce.h"

enum { GRAPH_NODES = 4096, NO_NODE = -1 };

/* How an OP_VIEW finds its elements in its argument. There, each coordinate is its `start`, plus `step` times each of
   the view's coordinates that has it for a `target`. */
typedef struct view {
    int64_t starts[SHOAL_MAX_RANK], steps[SHOAL_MAX_RANK];
    int8_t targets[SHOAL_MAX_RANK];
    bool keeps_order; /* it has the same elements in the same flat order */
    bool merges;      /* a coordinate runs on through the axes before it, so the argument must be contiguous */
    bool overhangs;   /* coordinates may fall outside the argument, and the values there mean nothing */
} view;

/* By its operation, a node is:
   OP_ARRAY, OP_NUMBER  a stored array; a number
   OP_POSITION          0, 1, 2, ... along its one axis
   OP_CAST              its argument, converted to its type and broadcast to its shape
   OP_SELECT            `third ? first : second`
   OP_VIEW              a slice, transpose or reshape
   OP_TAKE              its first argument, with the second for the coordinate on its one bit of `axes`
   OP_REDUCE            a reduction over `axes`; with a second argument, that one's value at the first extreme
   or an element-wise operation, whose arguments have been cast to the type that it works in. */
typedef struct node {
    operation operation;
    shoal_type type;
    shape shape;
    int arguments[3];

    /* A weak node is a Python number, whose value is known: it takes the type of the arrays that it meets. */
    bool is_weak;
    shoal_value value; /* for a weak node, and for OP_NUMBER */

    const shoal_array *array;      /* the caller's */
    const struct outside *outside; /* for an OP_ARRAY that is a stream's input */
    struct total *total;           /* for an OP_REDUCE that a stream gathers piece by piece */
    reduction reduction;
    unsigned axes;
    view view;

    /* Set by graph_add. */
    bool is_contiguous;    /* its flat position is enough to find an element */
    double seconds;        /* a core's, to work out one element from stored arrays */
    int64_t largest_input; /* the most elements of any of those */

    /* Set while the graph runs. */
    shoal_array *computed;
    bool is_live;
    int users, waiting, lowering, visits;
} node;

typedef struct graph {
    node *nodes;
    int count, capacity;
    int results[SHOAL_MAX_RESULTS], result_count;

    device *device;           /* of its arrays, or NULL while it has none */
    const char *device_giver; /* the first array's name */
    device *likely_device;    /* of the first array that the formula mentions, for work that cannot wait to meet it */

    /* A dry graph only finds types and shapes, and computes nothing. Sizes that depend on the data are guesses. */
    bool is_dry;
    double algorithm_seconds; /* a core's, for the arrays of graph_add_result */

    /* In a stream's graph the first bindings are inputs, whose nodes these are. Before nodes run, `fetch` makes sure
       that they need no input that is still outside. */
    const int *inputs;
    int input_count;
    int (*fetch)(struct graph *, const int *nodes, int count);

    uint64_t random[2]; /* the state of the formula's own generator, at first 0 */
    int lowerings;
    struct allocation *allocations;
    node own_nodes[16]; /* small formulas need no allocation */
} graph;

void graph_start(graph *graph);
void graph_finish(graph *graph);

/* Zeroed memory that lasts until graph_finish, or NULL with an error. */
void *graph_allocate(graph *graph, size_t bytes);

/* Makes sure that the graph has a device. */
int graph_open(graph *graph);

/* Adds a node, or finds an equal one. */
int graph_add(graph *graph, const node *added, int *index);

/* Adds a named array, or a weak number. */
int graph_add_value(graph *graph, const char *name, shoal_value value, int *index);

/* Adds a new array, for an algorithm to fill, at a cost to one core of `seconds` an element. In a dry graph `*array` is
   NULL, and there is nothing to do. The graph owns it. */
int graph_add_result(graph *graph, shoal_type type, const shape *shape, double seconds, int *index,
                     shoal_array **array);

/* Adds an array that an algorithm has made. The graph owns it, even on failure. */
int graph_adopt(graph *graph, shoal_array *array, int *index);

/* Gives a node of that type with the same values. A weak integer that the type cannot hold is an error. */
int graph_cast(graph *graph, int of, shoal_type type, int *index);

static inline const shoal_array *node_stored(const node *node) { return node->computed ? node->computed : node->array; }

#define fail_negative_power() \
    fail(SHOAL_ERROR_VALUE, "an integer cannot be raised to a negative integer power: multiply it by 1.0 first")

#endif
