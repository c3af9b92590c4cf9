/* An array's values as doubles, for drawing. The array must not be complex. */
#ifndef COMMAND_REALS_H
#define COMMAND_REALS_H

#include "result.h"

/* Calls `visit` for each run of `count` values in turn, the first of them at the row-major position `start`. */
typedef void reals_visitor(void *state, const double *values, int64_t start, int64_t count);
int reals_visit(const result *array, reals_visitor *visit, void *state);

typedef struct interval {
    double low, high;
} interval;

/* Where a value lies, with `low` as 0 and `high` as 1. It holds for intervals too long for a double. */
double interval_fraction(interval interval, double value);

typedef struct census {
    interval finite; /* the least and the greatest finite value; 0 to 0 if there is none */
    int64_t finite_count, nan_count, infinite_count;
} census;

int reals_census(const result *array, census *census);

#endif
