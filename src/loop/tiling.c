#include "loop/tiling.h"

#include <string.h>

#include "algorithm/tuning.h"
#include "base/integer.h"

/* A tile's columns are counted in 32 bits, and so are the iterations of a search's row of tiles. */
enum { LARGEST_SPAN = 1 << 30, WIDEST_SHARED_ROW = 1 << 20 };

enum { FEW_WORDS = 1024, MANY_WORDS = 6144 };

/* Times are microseconds on an H100, for the jobs of `make bench`. */
enum {
    /* Threads that start on a multiple of this index touch whole cache lines. Stencil: 45 more without. */
    ALIGNMENT = 32,

    /* Stencil: 751; with 4 rows, 791; with 4 pieces of one row, 801. */
    STENCIL_ROWS = 8,
    SCALAR_PIECES = 4,

    /* A warp of a heavy loop covers 8 columns of 4 rows, since neighbours tend to take the same branches. The
       tiles a multiprocessor are a compromise. Mandelbrot: 481; with 128 tiles, 508; with 1024, 489. */
    HEAVY_GROUP = 128,
    HEAVY_TEAM_SHIFT = 3,
    LOOP_WAVES = 256,

    /* A search looks for an earlier hit at least this often. The search: 1657; with 64, 1763. */
    SEARCH_STEPS = 256,

    /* The same bounds a heavy tile, so that launches can be short. A light one may be this much longer. */
    LIGHT_STEPS = 4096,

    /* A tile may grow to this many steps only to spread a cost, since its iterations could be slow. */
    SAFE_STEPS = 16
};

static bool has_totals(const job *job) { return job->has_numbers || job->has_bins; }

/* Adjacent iterations become one wide access only if every row starts on a multiple of them. */
static int vector_width(const body *body, const job *job) {
    int64_t widest = 1, starts = 0;
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (!is_memory(clause)) continue;
        widest = larger(widest, clause->type ? types[clause->type].size : 16);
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

/* A light body is bound by memory, so a thread runs several iterations at once to keep more loads in flight. */
static void unroll(const body *body, const job *job, bool has_many_rows, tiling *tiling) {
    form *form = &tiling->form;
    loop_plan *plan = &tiling->plan;
    divisor *length = &plan->ranges[job->range_count - 1].length;
    if (length->value > INT64_MAX - ALIGNMENT) return;
    plan->skip = plan->ranges[job->range_count - 1].low & (ALIGNMENT - 1);
    plan->ranges[job->range_count - 1].low -= plan->skip;
    *length = divisor_of(length->value + plan->skip);

    form->width = vector_width(body, job);
    if (!body->is_elementwise && !has_totals(job) && has_many_rows)
        form->depth = STENCIL_ROWS;
    else
        form->pieces = form->width == 1 ? SCALAR_PIECES : has_totals(job) ? 2 : 1;
}

/* Integer bins are counted in a group's memory if all fit one of two sizes of it. */
static int integer_words(const job *job) {
    int64_t words = 0;
    for (int k = 0; k < job->clause_count; k++)
        if (is_bins(job->clauses[k]) && type_is_integer(job->clauses[k]->type))
            words += element_count(job->clauses[k]) * (types[job->clauses[k]->type].size == 8 ? 2 : 1);
    return !words || words > MANY_WORDS ? 0 : words > FEW_WORDS ? MANY_WORDS : FEW_WORDS;
}

/* With the integer bins and a group's scratch, the caches fit the 32 KiB that every GPU has. */
static int cache_slots(const job *job, int integer_words) {
    int sums = 0;
    for (int k = 0; k < job->clause_count; k++) sums += is_real_bins(job->clauses[k]);
    const int words = integer_words == MANY_WORDS ? FEW_WORDS : MANY_WORDS;
    return sums ? 1 << log2_down(words / (CACHE_DIGITS + 1) / sums) : 0;
}

static void choose_gpu(const device *device, const body *body, const job *job, tiling *tiling) {
    form *form = &tiling->form;
    loop_plan *plan = &tiling->plan;
    const divisor *columns = &plan->ranges[job->range_count - 1].length;
    form->integer_words = integer_words(job);
    form->cache_slots = cache_slots(job, form->integer_words);
    const bool is_light_sum = body->is_light && has_totals(job);
    form->group = !body->is_light                                   ? HEAVY_GROUP
                  : is_light_sum && device->dialect == DIALECT_CUDA ? TALL_GROUP
                                                                    : GPU_GROUP;
    const bool has_many_rows = plan->rows >= 64 && columns->value <= WIDEST_SHARED_ROW;
    form->is_one_team =
        columns->value < form->group ? plan->rows == 1 : !has_many_rows || (body->is_light && columns->value >= 1024);
    if (form->is_one_team && body->is_light && !job->first_count && !job->has_lists && !form->checks)
        unroll(body, job, has_many_rows, tiling);
    plan->team_shift = form->is_one_team ? log2_down(form->group)
                                         : team_shift_for(columns->value, body->is_light ? 7 : HEAVY_TEAM_SHIFT);

    /* Many small tiles balance best. They grow where each has a cost to spread: results to combine, or indices to
       divide. */
    const int64_t each = (int64_t)form->width * form->pieces;
    const int64_t tiles = (int64_t)device->processors * (is_light_sum ? TILE_WAVES : LOOP_WAVES);
    int64_t steps = larger(job->iterations / each / form->group / tiles, 1);
    steps = smaller(steps, body->is_light ? LIGHT_STEPS : SEARCH_STEPS);

    /* Each group clears and empties its caches. */
    if (form->cache_slots) {
        const int64_t at_once = each * 1024 * device->processors;
        steps = larger(steps, smaller(divide_up(job->iterations, at_once), SAFE_STEPS));
    }
    if (!has_totals(job))
        steps = smaller(steps, job->first_count ? SEARCH_STEPS : each * form->depth > 1 ? 1 : SAFE_STEPS);
    cut(plan, columns->value, each << plan->team_shift, (int64_t)form->depth * (form->group >> plan->team_shift),
        steps);
}

static void choose_cpu(const body *body, const job *job, bool shuffles, int64_t columns, tiling *tiling) {
    enum { TASKS = 1024, LIGHT_TASK = 1 << 14, LANES = 16 };
    for (int k = 0; k < job->clause_count; k++)
        if (is_number(job->clauses[k]) && !job->has_lists && types[job->clauses[k]->type].kind == KIND_REAL &&
            body->is_light)
            tiling->form.lanes = LANES;
    if (job->first_count && body->is_light && !(body->effects & ~(unsigned)EFFECT_INEXACT) && !tiling->form.checks)
        tiling->form.pieces = 64;
    int64_t steps = larger(job->iterations / TASKS, body->is_light && !shuffles ? LIGHT_TASK : 1);
    if (job->first_count) steps = smaller(steps, body->is_light ? 4 * LIGHT_TASK : 4096);
    steps = smaller(steps, body->is_light && !job->has_lists ? 1 << 24 : 1 << 14); /* so that launches can be short */
    const int64_t run = body->is_light && columns > steps && steps >= 64 ? 64 : 1;
    cut(&tiling->plan, columns, run, 1, steps / run);
}

void tiling_choose(const device *device, const body *body, const job *job, options options, tiling *tiling) {
    memset(tiling, 0, sizeof *tiling);
    tiling->form = (form){body,
                          .group = 1,
                          .width = 1,
                          .pieces = 1,
                          .depth = 1,
                          .lanes = 1,
                          .has_twins = job->has_twins,
                          .checks = options.checks,
                          .has_windows = options.has_windows && !device_is_host(device)};
    loop_plan *plan = &tiling->plan;
    for (int k = 0; k < job->range_count; k++) {
        plan->ranges[k].low = job->ranges[k]->shape[0];
        plan->ranges[k].length = divisor_of(range_length(job->ranges[k]));
    }
    const int64_t columns = plan->ranges[job->range_count - 1].length.value;
    plan->rows = job->iterations / columns;
    if (device_is_host(device))
        choose_cpu(body, job, options.shuffles, columns, tiling);
    else
        choose_gpu(device, body, job, tiling);
    tiling->groups = divide_up(plan->rows, plan->height) * plan->chunks.value;
    tiling->form.is_narrow =
        !device_is_host(device) && larger(larger(plan->rows, columns), tiling->groups) < LARGEST_SPAN;
}
