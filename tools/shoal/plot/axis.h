/* An axis of a plot, with ticks at round numbers. */
#ifndef COMMAND_AXIS_H
#define COMMAND_AXIS_H

#include <stdbool.h>

#include "../reals.h"

enum { MOST_TICKS = 12 };

typedef struct tick {
    double value;
    char label[32];
} tick;

typedef struct axis {
    interval range; /* never empty */
    int tick_count;
    tick ticks[MOST_TICKS];
} axis;

/* An axis that holds the values with a little room at each end. Its ticks are 1, 2 or 5 times a power of ten apart,
   and whole if `is_whole`. */
axis axis_around(interval values, bool is_whole);

#endif
