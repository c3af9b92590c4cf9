#include "array/shape.h"

#include <stdio.h>

#include "base/error.h"

int shape_from_extents(int rank, const int64_t *extents, shape *made) {
    if (rank < 0 || rank > SHOAL_MAX_RANK)
        return fail(SHOAL_ERROR_LIMIT, "an array has 0 to %d axes, not %d", SHOAL_MAX_RANK, rank);
    if (rank && !extents) return fail(SHOAL_ERROR_ARGUMENT, "the shape is NULL, but the rank is %d", rank);
    *made = (shape){.rank = rank};
    for (int k = 0; k < rank; k++) {
        if (extents[k] < 0)
            return fail(SHOAL_ERROR_ARGUMENT, "axis %d has the negative extent %lld", k, (long long)extents[k]);
        made->extents[k] = extents[k];
    }
    return 0;
}

int shape_check_size(const shape *of) {
    int64_t count = 1;
    for (int k = 0; k < of->rank; k++)
        if (of->extents[k] && (__builtin_mul_overflow(count, of->extents[k], &count) || count > (int64_t)1 << 58))
            return fail(SHOAL_ERROR_LIMIT, "the shape %s is too large: the limit is 2^58 elements",
                        describe_shape(of).string);
    return 0;
}

int64_t shape_count(const shape *of) {
    int64_t count = 1;
    for (int k = 0; k < of->rank; k++) count *= of->extents[k];
    return count;
}

bool shape_equal(const shape *a, const shape *b) {
    if (a->rank != b->rank) return false;
    for (int k = 0; k < a->rank; k++)
        if (a->extents[k] != b->extents[k]) return false;
    return true;
}

bool shape_broadcast(const shape *a, const shape *b, shape *result) {
    if (a->rank < b->rank) return shape_broadcast(b, a, result);
    shape both = *a;
    for (int k = 0; k < b->rank; k++) {
        int64_t *extent = &both.extents[a->rank - b->rank + k];
        if (*extent == 1) *extent = b->extents[k];
        if (b->extents[k] != 1 && b->extents[k] != *extent) return false;
    }
    *result = both;
    return true;
}

bool shape_broadcasts_to(const shape *from, const shape *to) {
    shape both;
    return shape_broadcast(from, to, &both) && shape_equal(&both, to);
}

shape_text describe_shape(const shape *of) {
    shape_text result = {"("};
    size_t length = 1;
    for (int k = 0; k < of->rank; k++)
        length += (size_t)snprintf(result.string + length, sizeof result.string - length, "%s%lld", k ? ", " : "",
                                   (long long)of->extents[k]);
    snprintf(result.string + length, sizeof result.string - length, "%s", of->rank == 1 ? ",)" : ")");
    return result;
}
