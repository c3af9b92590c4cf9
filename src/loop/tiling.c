#include "loop/tiling.h"

#include <string.h>

#include "algorithm/tuning.h"
#include "base/integer.h"

/* A tile's columns are counted in 32 bits, and so are the iterations of a search's row of tiles. */
enum { LARGEST_SPAN = 1 << 30, WIDEST_SHARED_ROW = 1 << 20 };

/* Adjacent iterations become one wide access only if every row starts on a multiple of them. */
static int vector_width(const body *body, const job *job) {
    int64_t widest = 1, starts = job->ranges[job->range_count - 1]->shape[0];
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (!is_memory(clause)) continue;
        widest = larger(widest, types[clause->type].size);
        if (clause->rank > 1) starts |= clause->shape[clause->rank - 1];
    }
    const int width = (int)smaller(16 / widest, 8);
    return body->is_elementwise && starts % width == 0 ? width : 1;
}

/* The widest team, up to 2^most, that leaves few threads idle at the end of a row. */
static int64_t team_shift_for(int64_t columns, int most) {
    int shift = most;
    while (shift && round_up(columns, (int64_t)1 << shift) - columns > columns / 16) shift--;
    return shift;
}

/* Sizes tiles to hold about `steps` runs of `run` iterations for each of `teams` teams. */
static void cut(loop_plan *plan, int64_t columns, int64_t run, int64_t teams, int64_t steps) {
    const int64_t steps_a_row = divide_up(columns, run),
                  chunks = divide_up(steps_a_row, smaller(steps, LARGEST_SPAN / run));
    plan->span = divide_up(steps_a_row, chunks) * run;
    plan->chunks = divisor_of(divide_up(columns, plan->span));
    plan->height = teams * larger(steps / steps_a_row, 1);
}

static void choose_gpu(const device *device, const body *body, const job *job, int64_t columns, tiling *tiling) {
    form *form = &tiling->form;
    loop_plan *plan = &tiling->plan;
    form->group = GPU_GROUP;
    const bool has_few_rows = plan->rows < 64 || columns > WIDEST_SHARED_ROW;
    form->is_one_team = columns >= GPU_GROUP ? has_few_rows || (body->is_light && columns >= 1024) : plan->rows == 1;
    if (form->is_one_team && body->is_light && !job->first_count) {
        form->width = TUNE(T_LOOP_WIDE, 1) ? vector_width(body, job) : 1;
        form->pieces = form->width == 1 ? TUNE(T_LOOP_PIECES, 4) : job->result_count ? TUNE(T_LOOP_SUM_PIECES, 2) : 1;
    }
    plan->team_shift =
        form->is_one_team ? log2_down(GPU_GROUP) : team_shift_for(columns, body->is_light ? 7 : TUNE(T_LOOP_TEAM, 4));

    /* Many small tiles balance best. Tiles grow where each has a cost to spread: results to combine, or indices to
     * divide. */
    const int64_t each = (int64_t)form->width * form->pieces, threads = job->iterations / each;
    const int64_t tiles = (int64_t)device->processors *
                          (body->is_light && job->result_count ? TUNE(T_LOOP_SUM_WAVE, 32) : TUNE(T_LOOP_WAVE, 128));
    int64_t steps = larger(threads / GPU_GROUP / tiles, 1);
    if (job->first_count)
        steps = smaller(steps, body->is_light ? 256 : TUNE(T_LOOP_SEARCH_STEPS, 64));
    else if (!job->result_count)
        steps = smaller(steps, each > 1 ? 1 : 16);
    cut(plan, columns, each << plan->team_shift, GPU_GROUP >> plan->team_shift, steps);

    /* A stencil finds the rows above it in the cache if one group walks down several. */
    if (form->is_one_team && form->pieces > 1 && !job->result_count && plan->rows >= 64)
        plan->height = clamp(plan->rows * plan->chunks.value / tiles, 1, TUNE(T_LOOP_ROWS, 4));
}

static void choose_cpu(const body *body, const job *job, int64_t columns, tiling *tiling) {
    enum { TASKS = 1024, LIGHT_TASK = 1 << 14, LANES = 16 };
    for (int k = 0; k < job->clause_count; k++)
        if (is_result(job->clauses[k]) && types[job->clauses[k]->type].kind == KIND_REAL && body->is_light)
            tiling->form.lanes = LANES;
    if (job->first_count && body->is_light) tiling->form.pieces = 64;
    int64_t steps = larger(job->iterations / TASKS, body->is_light ? LIGHT_TASK : 1);
    if (job->first_count) steps = smaller(steps, body->is_light ? 4 * LIGHT_TASK : 4096);
    const int64_t run = body->is_light && columns > steps ? 64 : 1;
    cut(&tiling->plan, columns, run, 1, steps / run);
}

void tiling_choose(const device *device, const body *body, const job *job, tiling *tiling) {
    memset(tiling, 0, sizeof *tiling);
    tiling->form = (form){body, .group = 1, .width = 1, .pieces = 1, .lanes = 1, .has_twins = job->has_twins};
    loop_plan *plan = &tiling->plan;
    for (int k = 0; k < job->range_count; k++) {
        plan->ranges[k].low = job->ranges[k]->shape[0];
        plan->ranges[k].length = divisor_of(range_length(job->ranges[k]));
    }
    const int64_t columns = range_length(job->ranges[job->range_count - 1]);
    plan->rows = job->iterations / columns;
    if (device_is_host(device))
        choose_cpu(body, job, columns, tiling);
    else
        choose_gpu(device, body, job, columns, tiling);
    tiling->groups = divide_up(plan->rows, plan->height) * plan->chunks.value;
}
