/* Shapes and broadcasting. */
#ifndef ARRAY_SHAPE_H
#define ARRAY_SHAPE_H

#include <shoal/array.h>
#include <stdbool.h>

typedef struct shape {
    int rank;
    int64_t extents[SHOAL_MAX_RANK];
} shape;

/* Checks the rank and the extents that a caller has passed, but not their product. */
int shape_from_extents(int rank, const int64_t *extents, shape *made);

/* Fails if the extents other than 0 multiply to more than 2^58, which leaves room to count bytes of any type. */
int shape_check_size(const shape *of);

int64_t shape_count(const shape *of);
bool shape_equal(const shape *a, const shape *b);

/* NumPy's rule; false if they do not broadcast. `result` may be either operand. */
bool shape_broadcast(const shape *a, const shape *b, shape *result);
bool shape_broadcasts_to(const shape *from, const shape *to);

/* As NumPy prints it: "(2048, 2048)". */
typedef struct shape_text {
    char string[24 * SHOAL_MAX_RANK];
} shape_text;
shape_text describe_shape(const shape *of);

#endif
