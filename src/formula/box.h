/* A box is a range along each axis of a shape: the part of an array that one piece of a stream needs. */
#ifndef FORMULA_BOX_H
#define FORMULA_BOX_H

#include "formula/graph.h"

typedef struct box {
    shape shape;
    int64_t starts[SHOAL_MAX_RANK];
} box;

static inline box box_whole(const shape *of) { return (box){*of, {0}}; }

/* The flat position of its first element in an array of that shape. */
int64_t box_position(const box *own, const shape *whole);

/* The smallest box that holds both. */
box box_union(const box *a, const box *b);

/* Cuts it along an axis, after the largest power of two below the extent, so that most pieces are equal and aligned. */
void box_split(const box *own, int axis, box halves[2]);

/* What a box needs of an argument of that shape: one that broadcasts, or that is seen through a view. For a view that
   merges axes, the answer is contiguous. */
box box_broadcast(const box *own, const shape *argument);
box box_viewed(const box *own, const view *view, const shape *argument);

/* A reduction's argument's box for a box of its results, and the reverse. */
box box_unreduced(const box *own, unsigned axes, const shape *argument);
box box_reduced(const box *own, unsigned axes);

/* A box lies in its array as equally long runs of adjacent elements. */
int64_t box_run_length(const box *own, const shape *whole);
int64_t box_run_position(const box *own, const shape *whole, int64_t first_element);

#endif
