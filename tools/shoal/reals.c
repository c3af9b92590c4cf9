#include "reals.h"

#include <math.h>
#include <stdlib.h>

#include "report.h"

enum { PIECE_LENGTH = 1 << 17 };

int reals_visit(const result *array, reals_visitor *visit, void *state) {
    double *values = malloc(PIECE_LENGTH * sizeof *values);
    if (!values) return fail_memory();
    int status = 0;
    for (int64_t start = 0, total = array->count; start < total && !status; start += PIECE_LENGTH) {
        const int64_t count = smaller(total - start, PIECE_LENGTH);
        status = result_read(array, start, SHOAL_FLOAT64, values, count);
        if (!status) visit(state, values, start, count);
    }
    free(values);
    return status;
}

double interval_fraction(interval interval, double value) {
    const double length = interval.high - interval.low;
    if (isfinite(length)) return (value - interval.low) / length;
    return (value / 2 - interval.low / 2) / (interval.high / 2 - interval.low / 2);
}

static void count_values(void *state, const double *values, int64_t start, int64_t count) {
    (void)start;
    census *census = state;
    for (const double *value = values; value < values + count; value++) {
        if (isnan(*value))
            census->nan_count++;
        else if (isinf(*value))
            census->infinite_count++;
        else if (!census->finite_count++)
            census->finite = (interval){*value, *value};
        else if (*value < census->finite.low)
            census->finite.low = *value;
        else if (*value > census->finite.high)
            census->finite.high = *value;
    }
}

int reals_census(const result *array, census *census) {
    *census = (struct census){0};
    return reals_visit(array, count_values, census);
}
