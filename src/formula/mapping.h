/* Where a node's element lies, given the coordinates of a source's. Slices, transposes and broadcasts only change the
   mapping on the way down from a result to its arrays. */
#ifndef FORMULA_MAPPING_H
#define FORMULA_MAPPING_H

#include "formula/graph.h"

enum { NO_STEP = -1 };

/* `offset`, plus the source's coordinates times `strides`, plus the value of the step `further` if there is one. */
typedef struct coordinate {
    int64_t further, offset, strides[SHOAL_MAX_RANK];
} coordinate;

/* The flags are those of the views that it has come through. Only `rank` coordinates are set. */
typedef struct mapping {
    int16_t rank, merges, overhangs, padding; /* no byte is left unset, since mappings are compared whole */
    coordinate axes[SHOAL_MAX_RANK];
} mapping;

static inline size_t mapping_size(const mapping *of) {
    return offsetof(mapping, axes) + (size_t)of->rank * sizeof(coordinate);
}

/* Each coordinate is the source's own. */
void mapping_start(mapping *made, const shape *shape);

/* For an argument of this shape, which broadcasts. `made` may be `of`. */
void mapping_broadcast(const mapping *of, const shape *shape, mapping *made);

/* For a view's argument, of that rank. These two add steps to the source where a coordinate has one. */
int mapping_view(source *source, const mapping *of, const view *view, int rank, mapping *made);

/* The flat position in an array of this shape. */
int mapping_flatten(source *source, const mapping *of, const shape *shape, coordinate *flat);

/* For the argument of a reduction, if each row of the source is exactly one that it reduces. */
bool mapping_rows(const source *source, const mapping *of, const node *reducer, const shape *shape, mapping *made);

#endif
