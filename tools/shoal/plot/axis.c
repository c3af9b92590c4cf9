#include "axis.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MARGIN 0.03
enum { MOST_STEPS = 9 };

/* multiple * 10^exponent */
typedef struct step {
    int multiple, exponent;
} step;

/* Going through text gives the nearest double, where pow and a product would each round. */
static double after_steps(step step, int64_t count) {
    char text[48];
    snprintf(text, sizeof text, "%llde%d", (long long)count * step.multiple, step.exponent);
    return strtod(text, NULL);
}

static step step_of_at_least(double length) {
    step step = {1, (int)floor(log10(length))};
    while (after_steps(step, 1) < length)
        step = step.multiple == 5 ? (struct step){1, step.exponent + 1}
                                  : (struct step){step.multiple == 1 ? 2 : 5, step.exponent};
    return step;
}

/* Values that are equal, or nearly, get an axis long enough for its ticks to be different doubles. */
static interval widen(interval values, bool is_whole) {
    const double size = fmax(fabs(values.low), fabs(values.high));
    double room = MARGIN * values.high - MARGIN * values.low;
    if (values.low == values.high) room = is_whole || size == 0 ? 1 : size / 10;
    room = fmax(room, fmax(size * 1e-14, 1e-320));
    return (interval){fmax(values.low - room, -DBL_MAX), fmin(values.high + room, DBL_MAX)};
}

static void write_label(tick *tick, step step, double largest) {
    if (largest < 1e10 && step.exponent >= -6) {
        snprintf(tick->label, sizeof tick->label, "%.*f", step.exponent < 0 ? -step.exponent : 0, tick->value);
    } else {
        const int digits = (int)floor(log10(largest)) - step.exponent + 1;
        snprintf(tick->label, sizeof tick->label, "%.*g", digits, tick->value);
    }
}

axis axis_around(interval values, bool is_whole) {
    axis axis = {.range = widen(values, is_whole)};
    const double low = axis.range.low, high = axis.range.high;
    const step step = step_of_at_least(fmax(high / MOST_STEPS - low / MOST_STEPS, is_whole));
    for (int64_t k = (int64_t)floor(low / after_steps(step, 1)); axis.tick_count < MOST_TICKS; k++) {
        tick tick = {.value = after_steps(step, k)};
        if (tick.value > high) break;
        if (tick.value < low) continue;
        write_label(&tick, step, fmax(fabs(low), fabs(high)));
        axis.ticks[axis.tick_count++] = tick;
    }
    return axis;
}
