/* How a length is factored among the kernels and their stages. */
#ifndef PRIMES_FUSED_PLAN_H
#define PRIMES_FUSED_PLAN_H

#include <stdbool.h>
#include <stdint.h>

enum { STAGES = 3 };

/* One group's transform, as fused_transform.cl describes it. */
typedef struct pass {
    int radices[STAGES], paired_stage, threads;
    int root_steps[STAGES];
    int resident_groups; /* that should fit a multiprocessor at once */
    bool is_whole;       /* whether local memory holds whole points, and not one part at a time */
} pass;

/* The words, in pairs, are a matrix: its height is the columns' length, and its width `middle` times the rows'. */
typedef struct plan {
    pass columns, rows;
    int middle, band;
} plan;

typedef struct card {
    int largest_group;
    int64_t local_bytes;
} card;

/* False if the card's groups are too small for so many words. */
bool plan_choose(int64_t words, const card *card, plan *chosen);

static inline int pass_length(const pass *pass) { return pass->radices[0] * pass->radices[1] * pass->radices[2]; }
static inline int plan_height(const plan *plan) { return pass_length(&plan->columns); }
static inline int plan_width(const plan *plan) { return plan->middle * pass_length(&plan->rows); }

/* The most points that a thread holds in any stage. */
int pass_held(const pass *pass);

/* The places in local memory for each lane. */
int pass_lane_pitch(const pass *pass);

/* Whether each team of 32 threads has the same points in the last two stages. */
bool pass_teams_exchange(const pass *pass);

#endif
