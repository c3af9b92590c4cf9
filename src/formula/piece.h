/* One piece of a streamed formula: a graph of its own, which works out a box of some nodes of the whole graph. Making
   it reads nothing, so a piece can be made just to see what it would cost. */
#ifndef FORMULA_PIECE_H
#define FORMULA_PIECE_H

#include "formula/total.h"

typedef struct piece {
    graph graph;
    const struct graph *whole;

    /* While a pass is planned, a reduction that would need more than `widest` elements is left to a total, if that fits
       in `room` bytes. `wanted` lists those that have no complete one, and then the piece cannot run. */
    int64_t widest, room;
    text wanted;

    double bytes; /* that it holds at once */
    double cost;  /* of loading it, as outside_cost */
    bool reads_input;
    text demands, loads;
} piece;

void piece_start(piece *own, const graph *whole);
void piece_finish(piece *own);

/* Makes the piece's nodes for a box of each of the whole graph's `nodes`, which broadcast to it. Call it once. */
int piece_make(piece *own, const int *nodes, int count, const box *part, int *made);

/* Gives a node that will hold a box of an array, or FAILED. */
int piece_add_outside(piece *own, const outside *array, const box *part);

/* Loads what the piece reads, and stores those nodes of it. */
int piece_run(piece *own, const int *made, int count);

#endif
