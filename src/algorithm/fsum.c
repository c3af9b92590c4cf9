#include "algorithm/fsum.h"

#include <stdlib.h>

#include "algorithm/fsum_tuning.h"
#include "algorithm/fuse.h"
#include "algorithm/tuning.h"
#include "algorithm/zeros.h"
#include "base/integer.h"

#include "algorithm/fsum_plan.h"

EMBEDDED(fsum_plan);
EMBEDDED(exact);
EMBEDDED(fsum_estimate);
EMBEDDED(fsum_gpu);
EMBEDDED(fsum_cpu);

/* An estimate is four doubles. An exact sum takes 2^30 terms between carries: a row gives it four at most. */
enum { ESTIMATE_BYTES = 32, MOST_ROWS = 1 << 27 };

shoal_type fsum_type(shoal_type of) { return types[of].kind >= KIND_REAL ? of : SHOAL_FLOAT64; }

/* How far apart each axis's elements lie in the largest array; furthest of all where it is broadcast. */
static void measure_axes(const source *source, uint64_t *distances) {
    const operand *largest = NULL;
    for (const operand *own = source->operands; own < source->operands + source->operand_count; own++)
        if (own->memory && (!largest || operand_reach(source, own) > operand_reach(source, largest))) largest = own;
    for (int axis = 0; axis < source->shape.rank; axis++)
        distances[axis] =
            (uint64_t)(largest && source->shape.extents[axis] > 1 ? llabs(largest->strides[axis]) : 0) - 1;
}

/* No order of adding changes the result, so the summed axes take the order of memory. They go just outside the first
   kept axis that lies inside them all. */
static fsum_plan arrange(source *source, unsigned axes) {
    const shape *shape = &source->shape;
    uint64_t distances[SHOAL_MAX_RANK], least = UINT64_MAX;
    measure_axes(source, distances);
    int summed[SHOAL_MAX_RANK], summed_count = 0, order[SHOAL_MAX_RANK], placed = 0;
    fsum_plan plan = {.slabs = 1, .length = 1, .inner = 1, .tiles = divisor_of(1), .down = divisor_of(1)};
    for (int axis = 0; axis < shape->rank; axis++) {
        if (!(axes >> axis & 1)) continue;
        int place = summed_count++;
        for (; place && distances[summed[place - 1]] < distances[axis]; place--) summed[place] = summed[place - 1];
        summed[place] = axis;
        least = distances[summed[summed_count - 1]];
        plan.length *= shape->extents[axis];
    }
    int axis = 0;
    for (; axis < shape->rank && distances[axis] >= least; axis++)
        if (!(axes >> axis & 1)) plan.slabs *= shape->extents[order[placed++] = axis];
    for (int k = 0; k < summed_count; k++) order[placed++] = summed[k];
    for (; axis < shape->rank; axis++)
        if (!(axes >> axis & 1)) plan.inner *= shape->extents[order[placed++] = axis];
    source_reorder(source, order);
    source_simplify(source);
    return plan;
}

/* Returns the columns in a tile. */
static int64_t cut_columns(fsum_plan *plan, int64_t most, int64_t grain) {
    const int64_t tiles = divide_up(plan->inner, most);
    const int64_t across = smaller(round_up(divide_up(plan->inner, tiles), grain), plan->inner);
    plan->across = divisor_of(across);
    plan->tiles = divisor_of(divide_up(plan->inner, across));
    return across;
}

static int64_t groups_in_part(const fsum_plan *plan) {
    return divide_up(plan->slabs, plan->together) * plan->tiles.value;
}

/* Shares out the rows until there are about `wanted` groups, in multiples of `least` rows. */
static void cut_rows(fsum_plan *plan, int64_t wanted, int64_t least) {
    const int64_t parts = clamp(wanted / groups_in_part(plan), 1, larger(plan->length / least, 1));
    plan->share = round_up(smaller(divide_up(plan->length, parts), MOST_ROWS), least);
    plan->parts = divisor_of(divide_up(plan->length, plan->share));
}

/* Fills a group with teams of at most `team` threads, and at least `across` teams side by side if there are columns. */
static void form_teams(fsum_plan *plan, int64_t team, int64_t across) {
    team = (int64_t)1 << log2_down(clamp(team, 1, GPU_GROUP));
    const int64_t columns = cut_columns(plan, larger(GPU_GROUP / team, across), smaller(across, 8));
    const int64_t rows = GPU_GROUP / columns, down = smaller(team, rows);
    plan->down = divisor_of(down);
    plan->together = rows / down;
}

static void choose_gpu(const source *source, fsum_plan *plan, variant *variant) {
    const int widest = (int)smaller(source_width(source, source_type(source)), 4);
    const int width = plan->inner == 1 && plan->length % widest == 0 ? widest : 1;
    plan->length /= width;

    /* A team grows while that leaves each member a run, or a few elements if the card would otherwise be idle. */
    const int64_t processors = source->device->processors, results = plan->slabs * plan->inner;
    const int64_t run = clamp(results * plan->length * width / (processors * 1024), FSUM_SHORT_BATCH, FSUM_RUN);
    form_teams(plan, plan->length * width / run, FSUM_ACROSS);
    cut_rows(plan, processors * FSUM_WAVES, plan->down.value * FSUM_RUN / width);

    const int64_t taken = smaller(plan->share, plan->length) * width / plan->down.value;
    const bool is_short = taken < FSUM_BATCH || source->step_count > FSUM_UNROLLED_STEPS;
    const int at_once = is_short ? FSUM_SHORT_BATCH : FSUM_BATCH;
    variant->code[3] = fsum_gpu_code;
    variant->group = GPU_GROUP;
    variant->width = width;
    variant->batch = (int)larger(at_once / larger(types[source_type(source)].size / 4, 1) / width, 1);
}

static void choose_cpu(const device *device, fsum_plan *plan, variant *variant) {
    cut_columns(plan, FSUM_CPU_STRIP, 16);
    plan->down = divisor_of(clamp(smaller(FSUM_CPU_LANES / plan->inner, plan->length / 4), 1, FSUM_CPU_LANES));
    plan->together = divide_up(FSUM_CPU_TASK, plan->length * smaller(plan->inner, FSUM_CPU_STRIP));
    cut_rows(plan, (int64_t)device->processors * FSUM_CPU_WAVES, larger(FSUM_CPU_TASK / plan->inner, FSUM_CPU_SHARE));
    variant->code[3] = fsum_cpu_code;
    variant->group = variant->width = 1;
    variant->pieces = FSUM_CPU_STRIP;
}

static int run_stages(const source *source, const fsum_plan *plan, variant *variant, int limbs, shoal_array *out) {
    static const char *const names[] = {"an exact sum", "an exact sum (estimating)", "an exact sum (joining estimates)",
                                        "an exact sum (adding where in doubt)", "an exact sum (joining those)"};
    const bool is_split = plan->parts.value > 1;
    const uint64_t sums = is_split ? (uint64_t)(plan->parts.value * plan->slabs * plan->inner) : 0;
    buffer *estimates = NULL, *exact_sums = NULL;
    int status = buffer_acquire(source->device, sums * ESTIMATE_BYTES, &estimates);
    if (!status) status = buffer_acquire(source->device, sums * (uint64_t)limbs * sizeof(int64_t), &exact_sums);
    const int first = is_split ? FSUM_ESTIMATE : FSUM_WHOLE, last = is_split ? FSUM_JOIN_EXACT : FSUM_WHOLE;
    for (int stage = first; stage <= last && !status; stage++) {
        const bool joins = stage == FSUM_JOIN_ESTIMATES || stage == FSUM_JOIN_EXACT;
        fsum_plan own = *plan;
        own.stage = stage;
        if (joins && !device_is_host(source->device)) form_teams(&own, plan->parts.value / 2, 1);
        launch launch;
        launch_start(&launch, groups_in_part(&own) * (joins ? 1 : plan->parts.value), variant->group);
        launch.traffic =
            stage > FSUM_JOIN_ESTIMATES ? 0 : sums * ESTIMATE_BYTES + (stage == FSUM_ESTIMATE ? 0 : array_bytes(out));
        launch_add_buffer(&launch, out->memory);
        launch_add_buffer(&launch, estimates);
        launch_add_buffer(&launch, exact_sums);
        launch_add(&launch, &own, sizeof own);
        variant->name = names[stage];
        variant->skips_source = stage > FSUM_ESTIMATE;
        status = fuse_and_launch(source, variant, &launch);
    }
    buffer_release(estimates);
    buffer_release(exact_sums);
    return status;
}

int fsum_run(source *source, unsigned axes, shoal_array *out) {
    if (!shape_count(&source->shape)) return array_clear(out);
    const shoal_type type = source_type(source);
    const int parts = types[type].kind == KIND_COMPLEX ? 2 : 1, bits = 8 * types[out->type].size / parts;
    const int limbs = bits == 32 ? FLOAT32_LIMBS : FLOAT64_LIMBS;
    variant variant = {.code = {fsum_plan_code, exact_code, fsum_estimate_code},
                       .partial = SHOAL_FLOAT64,
                       .accumulator = SHOAL_FLOAT64,
                       .result = type,
                       .defines = {{"REAL_BITS", bits},
                                   {"PARTS", parts},
                                   {"TERMS", type_is_integer(type) && types[type].size == 8 ? 2 : 1},
                                   {"LIMBS", limbs}}};
    fsum_plan plan = arrange(source, axes);
    plan.inner *= parts;
    if (device_is_host(source->device))
        choose_cpu(source->device, &plan, &variant);
    else
        choose_gpu(source, &plan, &variant);
    return run_stages(source, &plan, &variant, limbs, out);
}
