/* The numbers that batch calls are tuned by. Rates are powers a second on an H100, of the teams' kernel alone. */
#ifndef BIG_BATCH_TUNING_H
#define BIG_BATCH_TUNING_H

#include "big/batch_teams.h"

/* The instructions in a launch: some tens of milliseconds of a card's. A CPU's core, under OpenCL, is far slower than a
   multiprocessor. */
static inline int64_t launch_cost(const device *device) {
    return device->processors * (device->is_gpu ? INT64_C(4000000000) : INT64_C(50000000));
}

enum {
    ROW_GROUP = 128,
    TEAM_GROUP = 128,
    BUSY_THREADS = 256,         /* on each processor: two warps for each scheduler */
    MOST_LAUNCH_ROWS = 1 << 28, /* a report counts them in an int */
    LARGEST_TILE = 16,          /* words; 4096-bit sums reach 880 GB/s, and 320 as whole numbers */

    TASK_COST = 1 << 20, /* the instructions in a task of the CPU's */
    MOST_TASK_ROWS = 1 << 14,

    DIGIT_PAIR_COST = 10, /* the instructions for a pair of digits, in a product and its reduction */
    FEWEST_DIGITS = 5,    /* of a member; at 4096 bits, 5 give 4.7e4 where 10 give 5.8e4 */
    MOST_WINDOW_BITS = 6, /* a seventh would save 1% of the products at 4096 bits, for twice the table */
    MOST_TABLE_BYTES = 512 << 20,
};

/* Of a member. At 4096 bits, 10 doubles give 5.8e4 and 20 give 5.0e4; 18 integers give 3.7e4 and 9 give 3.4e4. */
static inline int most_digits(team_form form) { return form.digit_bits == DOUBLE_DIGIT_BITS ? 13 : 20; }

/* On each multiprocessor. With 10 doubles at 4096 bits, 3 give 5.8e4, 4 give 5.5e4, and 5 spill and give 5.0e4. */
static inline int resident_groups(team_form form) {
    const int size = form.digits * (form.digit_bits == DOUBLE_DIGIT_BITS ? 3 : 2);
    return size > 24 ? 3 : size > 18 ? 4 : 6;
}

#endif
