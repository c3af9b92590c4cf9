/* The numbers that batch calls are tuned by. Measurements are an H100's. */
#ifndef BIG_BATCH_TUNING_H
#define BIG_BATCH_TUNING_H

#include "big/batch_teams.h"

/* The instructions in a launch. A CPU's core runs them far more slowly than a card's multiprocessor. */
static inline int64_t launch_cost(const device *device) {
    return device->processors * (device->is_gpu ? INT64_C(4000000000) : INT64_C(50000000));
}

static const int64_t MOST_TABLE_BYTES = (int64_t)512 << 20;

enum {
    ROW_GROUP = 128,
    LARGEST_TILE = 16,
    MOST_LAUNCH_ROWS = 1 << 28,
    TASK_COST = 1 << 20,
    MOST_TASK_ROWS = 1 << 14,
    TEAM_GROUP = 128,
    DIGIT_PAIR_COST = 10,
    FEWEST_DIGITS = 5,
    BUSY_THREADS = 256,
    MOST_WINDOW_BITS = 6,
};

static inline int most_digits(team_form form) { return form.digit_bits == DOUBLE_DIGIT_BITS ? 13 : 20; }

static inline int resident_groups(team_form form) {
    const int words = form.digits * (form.digit_bits == DOUBLE_DIGIT_BITS ? 3 : 2);
    return words > 24 ? 3 : words > 18 ? 4 : 6;
}

#endif
