/* The points of a plot's line. A long array is cut into runs narrower than a pixel, and of each run only the first,
   least, greatest and last values are kept: the line then covers the same pixels, so no spike is lost. */
#ifndef COMMAND_TRACE_H
#define COMMAND_TRACE_H

#include <stdbool.h>

#include "../result.h"

enum { MOST_POINTS = 6000 };

typedef struct point {
    int64_t index;
    double value;
    bool starts_line; /* it is the first, or a value that is not finite lies between it and the point before */
} point;

typedef struct trace {
    int count;
    point points[MOST_POINTS];
} trace;

int trace_array(const result *array, trace *trace);

#endif
