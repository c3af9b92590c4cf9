#include "pace.h"

#include <math.h>

#include "report.h"

/* A slice ends by emptying the queue, which costs about two squarings: 0.3% at 136 million bits on an H100. */
static const double slice_seconds = 0.15, most_growth = 16;
static const double first_slice_bits = 1e6;

/* A driver spins while it waits, so the host sleeps through most of the time that the slice is sure to take. */
static const double slept_share = 0.97, waking_seconds = 0.002, least_true_wait = 0.0005;

pace pace_for(int64_t bits) { return (pace){.products = 1 + (int64_t)(first_slice_bits / (double)bits)}; }

void pace_begin(pace *pace) { pace->began = clock_seconds(); }

void pace_sleep(pace *pace, int64_t products) {
    const double sure = slept_share * pace->least_seconds * (double)products - waking_seconds;
    const double left = pace->began + sure - clock_seconds();
    pace->has_slept = pace->may_sleep && left > 0;
    if (pace->has_slept) clock_sleep(left);
    pace->woke = clock_seconds();
}

void pace_end(pace *pace, int64_t products) {
    const double now = clock_seconds(), each = (now - pace->began) / (double)products;
    const bool was_whole = products >= pace->products;
    const bool overslept = pace->has_slept && now - pace->woke < least_true_wait;
    /* Small slices are slow for their size, so the pace is trusted only once they have stopped growing. */
    pace->may_sleep = !overslept && now - pace->began > slice_seconds / 2;
    if (pace->least_seconds == 0 || each < pace->least_seconds) pace->least_seconds = each;
    if (was_whole) pace->products = (int64_t)fmax(1, fmin(slice_seconds / each, most_growth * (double)products));
}
