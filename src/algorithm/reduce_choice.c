#include "algorithm/reduce_choice.h"

#include "algorithm/tuning.h"
#include "base/integer.h"

EMBEDDED(reduce_short_gpu);
EMBEDDED(reduce_runs_gpu);
EMBEDDED(reduce_rows_gpu);
EMBEDDED(reduce_columns_gpu);
EMBEDDED(reduce_pairs_gpu);
EMBEDDED(reduce_cpu);
EMBEDDED(reduce_short_cpu);
EMBEDDED(reduce_columns_cpu);

static void set_kernel(variant *variant, const char *name, const char *code, int group, int width, int pieces,
                       int batch) {
    variant->name = name;
    variant->code[COUNT_OF(variant->code) - 1] = code;
    variant->group = group;
    variant->width = width;
    variant->pieces = pieces;
    variant->batch = batch;
}

static int batch_for(const source *source) { return source_is_heavy(source) ? 1 : BATCH; }

static int64_t choose_short(const source *source, reduce_plan *plan, variant *variant) {
    int width = source_width(source, variant->result);
    if (plan->inner.value % width) width = 1;
    const int pieces = (int)larger(SHORT_RESULTS / width, 1);
    set_kernel(variant, "a reduction (short)", reduce_short_gpu_code, GPU_GROUP, width, pieces,
               source_is_heavy(source) ? 1 : SHORT_BATCH);
    return divide_up(plan->slabs * plan->inner.value, (int64_t)GPU_GROUP * pieces * width);
}

/* Longer runs would leave most of a group's threads with none. */
static bool suits_runs(const source *source, int64_t length) {
    return source->value_count == 1 && length > 1 && length <= 4LL * source_width(source, source_type(source));
}

static int64_t choose_runs(const source *source, reduce_plan *plan, variant *variant) {
    const shoal_type value = source_type(source);
    const int width = source_width(source, value), pieces = source_is_heavy(source) ? 1 : RUN_PIECES;
    set_kernel(variant, "a reduction (runs)", reduce_runs_gpu_code, GPU_GROUP, width, pieces, RUNS_AT_ONCE);
    add_define(variant, "VALUE_BYTES", width * types[value].size);
    plan->down = (int64_t)GPU_GROUP * pieces * width / plan->length / 32 * 32;
    return divide_up(plan->slabs, plan->down);
}

static int64_t choose_rows(const source *source, int width, reduce_plan *plan, variant *variant) {
    set_kernel(variant, "a reduction (rows)", reduce_rows_gpu_code, GPU_GROUP, width, 1, batch_for(source));
    const int64_t vectors = divide_up(plan->length, width) + (plan->length % width != 0);
    plan->across = (int64_t)1 << smaller(log2_up(divide_up(vectors, BATCH)), 5);
    plan->down = GPU_GROUP / plan->across;
    return divide_up(plan->slabs, plan->down);
}

/* How many rows make a whole number of vectors. */
static int64_t rows_per_period(int64_t inner, int width) { return width / smaller(inner & -inner, width); }

static void fold_rows(reduce_plan *plan, int width, int group) {
    const int64_t inner = plan->inner.value, period = rows_per_period(inner, width) * inner;
    const bool is_aligned = plan->slabs == 1 || plan->length * inner % width == 0;
    plan->strip = plan->pitch = (int64_t)(group - !is_aligned) * width / period * period;
    plan->columns = inner;
    plan->across = group;
    plan->down = 1;
}

/* Tiles are narrowed until there are enough to go round, since a tile that is split has to be combined by one group. */
static void cut_tiles(const device *device, reduce_plan *plan, int width, int group, bool is_small) {
    const int64_t inner = plan->inner.value, period = rows_per_period(inner, width), spare = period > 1;
    const int64_t vectors = divide_up(inner, width), narrowest = spare ? 16 : is_small ? 2 : 8;
    const int64_t enough = is_small ? device->processors * 3 / 4 : 16;
    int64_t across = smaller(TILE_ACROSS, group / period);
    while (across > narrowest && plan->slabs * divide_up(vectors, across) < enough) across /= 2;
    const int64_t tiles = divide_up(vectors, across - spare);
    plan->across = spare ? divide_up(vectors, tiles) + 1 : across;
    plan->down = group / plan->across / period * period;
    plan->strip = plan->columns = (plan->across - spare) * width;
    plan->pitch = inner;
    plan->tiles = divisor_of(divide_up(inner, plan->strip));
}

static int64_t choose_columns(const source *source, int width, int total_size, reduce_plan *plan, variant *variant) {
    const device *device = source->device;
    const int64_t inner = plan->inner.value, size = plan->length * inner;
    const bool is_small = plan->slabs * size / width <= (int64_t)device->processors * SMALL_VECTORS;
    const bool is_tall = !is_small && plan->length * smaller(inner, 128) / width >= TALL_VECTORS;

    /* A group's totals must fit the 32 KiB of shared memory that OpenCL promises. */
    const int most_totals = 1 << log2_down(32768 / total_size);
    width = (int)smaller(smaller(width, 8), most_totals / GPU_GROUP);
    const int group =
        is_tall && device->largest_group >= TALL_GROUP && TALL_GROUP * width <= most_totals ? TALL_GROUP : GPU_GROUP;
    set_kernel(variant, "a reduction (columns)", reduce_columns_gpu_code, group, width, 1, batch_for(source));
    add_define(variant, "ONE_COLUMN", inner == 1);
    if (inner <= 16 || (inner <= 8LL * width && inner * rows_per_period(inner, width) <= group * width / 4))
        fold_rows(plan, width, group);
    else
        cut_tiles(device, plan, width, group, is_small);

    const int64_t meetings = plan->slabs * plan->tiles.value,
                  batches = divide_up(size, plan->down * plan->pitch * variant->batch);
    const int64_t wanted = smaller((int64_t)device->processors * (is_small ? 1 : TILE_WAVES), DEVICE_COUNTERS);
    const int64_t most = divide_up(batches, 2);
    const int64_t totals = clamp(plan->slabs * size / ELEMENTS_A_TOTAL, FEWEST_TILE_TOTALS, MOST_TILE_TOTALS);
    const int64_t parts = clamp(smaller(wanted / meetings, totals / plan->columns), 1, most);
    plan->parts = divisor_of(divide_up(batches, divide_up(batches, parts)));
    plan->size = size;
    plan->stride = plan->down * plan->pitch;
    plan->round = plan->parts.value * variant->batch * plan->stride;
    plan->across_inverse = divide_up(1 << 20, plan->across);
    plan->gathered_rows = plan->down * plan->strip / plan->columns;
    plan->collected_rows = clamp(group / plan->columns, 1, plan->parts.value);
    return meetings * plan->parts.value;
}

bool reduce_arrange_pairs(source *source, unsigned axes, reduce_plan *plan) {
    const shape *shape = &source->shape;
    if (device_is_host(source->device) || shape->rank < 3 || shape->rank > 4 || __builtin_popcount(axes) != 1 ||
        source->step_count > PAIR_STEPS || source->value_count > 2)
        return false;
    int order[4] = {3, 3, 3, log2_down(axes)}; /* a source of rank 3 gains a fourth axis, of one slab */
    for (int axis = shape->rank - 1, placed = 2; axis >= 0; axis--)
        if (axis != order[3]) order[placed--] = axis;
    const int64_t slabs = shape->rank == 4 ? shape->extents[order[0]] : 1, length = shape->extents[order[3]];
    const int64_t rows = shape->extents[order[1]], columns = shape->extents[order[2]];
    const int64_t tiles = slabs * divide_up(rows, PAIR_TILE) * divide_up(columns, PAIR_TILE);
    if (smaller(rows, columns) < PAIR_TILE / 2 || (tiles < source->device->processors / 2 && length > 16)) return false;
    bool has_strides = false;
    for (const operand *own = source->operands; own < source->operands + source->operand_count; own++) {
        if (own->role == OP_GATHER || (own->strides[order[1]] && own->strides[order[2]])) return false;
        has_strides |= !operand_is_single(source, own);
    }
    if (!has_strides) return false;
    if (shape->rank == 3) {
        source->shape.extents[source->shape.rank++] = 1;
        for (int k = 0; k < source->operand_count; k++) source->operands[k].strides[3] = 0;
    }
    source_reorder(source, order);
    *plan = (reduce_plan){.slabs = slabs, .length = length, .is_paired = true};
    return true;
}

static int64_t choose_pairs(const source *source, reduce_plan *plan, variant *variant) {
    int width = source->step_count <= PAIR_STEPS / 3 ? 4 : 1;
    for (int k = 0; k < source->operand_count; k++)
        if (source->operands[k].memory) width = (int)smaller(width, 16 / types[source->operands[k].type].size);
    set_kernel(variant, "a reduction (pairs)", reduce_pairs_gpu_code, GPU_GROUP, plan->length % width ? 1 : width,
               PAIR_TILE / 16, 1);
    plan->parts = divisor_of(divide_up(source->shape.extents[1], PAIR_TILE));
    plan->tiles = divisor_of(divide_up(source->shape.extents[2], PAIR_TILE));
    return plan->slabs * plan->parts.value * plan->tiles.value;
}

static int64_t choose_gpu(const source *source, int total_size, reduce_plan *plan, variant *variant) {
    const int64_t inner = plan->inner.value, length = plan->length,
                  threads = (int64_t)source->device->processors * 1024;
    const int width = source_width(source, SHOAL_BOOL);
    if (inner == 1) {
        if (length < larger(2LL * width, 5))
            return suits_runs(source, length) ? choose_runs(source, plan, variant)
                                              : choose_short(source, plan, variant);
        const int64_t vectors = length / width;
        if (vectors <= 256 || (vectors < ROW_VECTORS && plan->slabs * 32 >= threads / 4))
            return choose_rows(source, width, plan, variant);
    } else if (length <= SHORT_LENGTH || (length * inner <= 1024LL * width && plan->slabs * inner >= threads)) {
        return choose_short(source, plan, variant);
    }
    const reduce_plan unshared = *plan;
    const int64_t groups = choose_columns(source, width, total_size, plan, variant);
    if (groups <= INT32_MAX) return groups;
    *plan = unshared; /* so many results need no sharing */
    return choose_short(source, plan, variant);
}

/* The tasks depend on the shape alone, so that the thread count cannot change a result. */
static int64_t choose_cpu(reduce_plan *plan, variant *variant) {
    enum { ROOM = 1024, LANES = 64, TASK = 1 << 16, TASKS = 128 };
    variant->code[VARIANT_FILES - 2] = reduce_cpu_code;
    const int64_t inner = plan->inner.value, size = plan->length * inner;
    if (size <= LANES) {
        set_kernel(variant, "a reduction (short)", reduce_short_cpu_code, 1, 1, ROOM, 1);
        plan->down = TASK / larger(size, inner) + 1;
        return divide_up(plan->slabs, plan->down);
    }
    set_kernel(variant, "a reduction (columns)", reduce_columns_cpu_code, 1, 1, 2 * ROOM, BATCH);
    plan->tiles = divisor_of(divide_up(inner, variant->pieces));
    plan->columns = plan->tiles.value == 1 ? inner : round_up(divide_up(inner, plan->tiles.value), LANES);
    plan->tiles = divisor_of(divide_up(inner, plan->columns));
    const int64_t lanes = (int64_t)1 << log2_down(clamp(size / BATCH / 4, 16, 256));
    plan->strip = inner < lanes ? divide_up(lanes, inner) * inner : plan->columns;
    plan->pitch = larger(plan->strip, inner);

    const int64_t meetings = plan->slabs * plan->tiles.value, strips = divide_up(size, plan->pitch);
    const int64_t parts = clamp(TASKS / meetings, 1, divide_up(strips, larger(TASK / plan->strip, 16LL * BATCH)));
    plan->down = round_up(divide_up(larger(strips, 1), parts), BATCH);
    plan->parts = divisor_of(larger(divide_up(strips, plan->down), 1));
    plan->across = larger(TASK / (plan->down * plan->strip), 1);
    return divide_up(meetings * plan->parts.value, plan->across);
}

int64_t reduce_choose(const source *source, int total_size, reduce_plan *plan, variant *variant) {
    if (plan->is_paired) return choose_pairs(source, plan, variant);
    plan->tiles = plan->parts = divisor_of(1);
    return device_is_host(source->device) ? choose_cpu(plan, variant) : choose_gpu(source, total_size, plan, variant);
}
