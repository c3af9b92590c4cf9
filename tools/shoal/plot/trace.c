#include "trace.h"

#include <math.h>

#include "../reals.h"
#include "../report.h"

enum { POINTS_PER_RUN = 4 };

typedef struct tracer {
    trace *trace;
    int64_t run_length, run_end;
    bool is_after_gap, has_values;
    point first, least, greatest, last; /* of the run so far, if it has values */
} tracer;

/* A gap within a run is too narrow to see, so only those between runs break the line. */
static void end_run(tracer *tracer) {
    if (!tracer->has_values) return;
    const bool rises = tracer->least.index < tracer->greatest.index;
    const point kept[POINTS_PER_RUN] = {tracer->first, rises ? tracer->least : tracer->greatest,
                                        rises ? tracer->greatest : tracer->least, tracer->last};
    trace *trace = tracer->trace;
    for (int k = 0; k < POINTS_PER_RUN; k++)
        if (!k || kept[k].index > kept[k - 1].index)
            trace->points[trace->count++] = (point){kept[k].index, kept[k].value, !k && kept[k].starts_line};
    tracer->has_values = false;
}

static void add_value(tracer *tracer, int64_t index, double value) {
    const point added = {index, value, tracer->is_after_gap};
    tracer->is_after_gap = !isfinite(value);
    if (tracer->is_after_gap) return;
    if (!tracer->has_values) tracer->first = tracer->least = tracer->greatest = added;
    if (value < tracer->least.value) tracer->least = added;
    if (value > tracer->greatest.value) tracer->greatest = added;
    tracer->last = added;
    tracer->has_values = true;
}

static void add_values(void *state, const double *values, int64_t start, int64_t count) {
    tracer *tracer = state;
    for (int64_t k = 0; k < count; k++) {
        if (start + k == tracer->run_end) {
            end_run(tracer);
            tracer->run_end += tracer->run_length;
        }
        add_value(tracer, start + k, values[k]);
    }
}

int trace_array(const result *array, trace *trace) {
    const int64_t count = array->count, runs = MOST_POINTS / POINTS_PER_RUN;
    tracer tracer = {
        .trace = trace, .run_length = count <= MOST_POINTS ? 1 : (count + runs - 1) / runs, .is_after_gap = true};
    trace->count = 0;
    TRY(reals_visit(array, add_values, &tracer));
    end_run(&tracer);
    return 0;
}
