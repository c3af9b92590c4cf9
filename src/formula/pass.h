/* One pass of a stream over its inputs, which either gathers some totals or makes a result. It halves its shape again
   and again, until each box makes a piece that fits. The pieces depend only on the formula, the shapes and the memory,
   so results repeat bit for bit. */
#ifndef FORMULA_PASS_H
#define FORMULA_PASS_H

#include "formula/piece.h"

/* A piece may hold one part in PIECE_SHARE of a stream's memory. Totals have the rest. */
enum { PIECE_SHARE = 4, PASS_REDUCERS = 16 };

/* A node's elements from the position `start`. */
typedef struct tile {
    int node;
    int64_t start;
    shoal_array *array;
} tile;

struct shoal_stream {
    graph graph; /* first, so that its `fetch` can find the stream */
    shoal_stream_options options;
    int64_t room; /* the bytes left for totals */
    tile latest;
};

typedef struct pass {
    shoal_stream *stream;
    shape shape;
    int nodes[2 * PASS_REDUCERS], node_count; /* that a piece works out: the result, or the reductions' arguments */
    int reducers[PASS_REDUCERS], reducer_count;
    int64_t total_bytes, done;
} pass;

/* Starts a pass that makes a node or, if it is a reduction, may gather its total. */
void pass_start(pass *own, shoal_stream *stream, int node, bool is_gathering);

/* Adds another reduction, if it can share the pass. */
bool pass_add(pass *own, int reducer);

typedef struct price {
    double bytes, cost; /* as a piece's */
} price;

/* Judges a pass by its first piece. `wanted` gets the reductions, as ints, whose totals should be gathered before it.
   `found` gets the cost of the whole pass, and for `bytes` the share of its limit that a piece holds. */
int pass_survey(const pass *own, text *wanted, price *found);

int pass_gather(pass *own);

/* Replaces a tile with the node's piece that holds a position. The caller frees its array, even after a failure. */
int pass_tile(shoal_stream *stream, int node, int64_t position, tile *tile);

#endif
