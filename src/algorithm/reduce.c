#include "algorithm/reduce.h"

#include <math.h>

#include "algorithm/reduce_choice.h"
#include "algorithm/reduce_fields.h"
#include "base/integer.h"

#define FACTS(code, name, combine) {name, combine},
const reduction_facts reductions[REDUCTION_COUNT] = {REDUCTIONS(FACTS)};

static shoal_type widest(shoal_type type) {
    const kind kind = types[type].kind;
    return type_with(kind == KIND_BOOL ? KIND_SIGNED : kind, kind == KIND_COMPLEX ? 16 : 8);
}

static bool is_arithmetic(reduction reduction) { return reduction <= REDUCE_PROD; }

shoal_type reduction_type(reduction reduction, shoal_type of) {
    if (reduction == REDUCE_PLACE) return SHOAL_INT64;
    if (!is_arithmetic(reduction) || types[of].kind >= KIND_REAL) return of;
    return reduction == REDUCE_MEAN ? SHOAL_FLOAT64 : widest(of);
}

/* A mean of integers is exact wherever their total cannot overflow. */
shoal_type reduction_accumulator(reduction reduction, shoal_type of, int64_t length) {
    if (reduction == REDUCE_MEAN && type_is_integer(of) && 8 * types[of].size + log2_up(length) > 63)
        return SHOAL_FLOAT64;
    return is_arithmetic(reduction) ? widest(of) : of;
}

element reduction_identity(reduction reduction, shoal_type accumulator) {
    const operation combine = reductions[reduction].combine;
    const shoal_type type = accumulator;
    element identity = {{0}};
    if (combine == OP_MULTIPLY) value_store(shoal_value_signed(1), type, &identity);
    if (is_arithmetic(reduction)) return identity;
    const bool is_highest = combine == OP_MINIMUM;
    const double infinity = is_highest ? INFINITY : -INFINITY;
    const int bits = type == SHOAL_BOOL ? 1 : 8 * types[type].size - (types[type].kind == KIND_SIGNED);
    if (types[type].kind >= KIND_REAL)
        value_store(shoal_value_complex(infinity, types[type].kind == KIND_COMPLEX ? infinity : 0), type, &identity);
    else if (is_highest)
        value_store(shoal_value_unsigned(UINT64_MAX >> (64 - bits)), type, &identity);
    else if (types[type].kind == KIND_SIGNED)
        value_store(shoal_value_signed(~(int64_t)(UINT64_MAX >> (64 - bits))), type, &identity);
    return identity;
}

/* Brings the reduced axes together, just outside the kept axes that follow the last of them. The innermost axis stays
   innermost, and kept axes stay in order. */
static reduce_plan arrange(source *source, unsigned axes) {
    const shape *shape = &source->shape;
    int last_reduced = -1, order[SHOAL_MAX_RANK], placed = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        if (axes >> axis & 1 && shape->extents[axis] != 1) last_reduced = axis;
    int64_t counts[3] = {1, 1, 1};
    for (int role = 0; role < 3; role++)
        for (int axis = 0; axis < shape->rank; axis++) {
            if (role != (axes >> axis & 1 ? 1 : axis < last_reduced ? 0 : 2)) continue;
            counts[role] *= shape->extents[axis];
            order[placed++] = axis;
        }
    source_reorder(source, order);
    source_simplify(source);
    return (reduce_plan){.slabs = counts[0], .length = counts[1], .inner = divisor_of(counts[2])};
}

static int launch_reduction(const source *source, const fold *folds, reduce_plan *plan, variant *variant,
                            const packed_fields *identity, int64_t groups) {
    device *device = source->device;
    const bool is_split = plan->parts.value > 1 && !plan->is_paired;
    const int64_t meetings = plan->slabs * plan->tiles.value;
    const uint64_t totals_bytes =
        is_split ? (uint64_t)(meetings * plan->parts.value * plan->columns * identity->size) : 0;
    buffer *counters, *totals = NULL;
    TRY(buffer_of_counters(device, &counters));
    if (is_split) TRY(buffer_acquire(device, totals_bytes, &totals));

    launch launch;
    launch_start(&launch, groups, variant->group);
    for (const fold *own = folds; own < folds + source->value_count; own++) {
        if (!own->out) continue;
        launch_add_buffer(&launch, own->out->memory);
        launch.traffic += array_bytes(own->out);
    }
    launch_add_buffer(&launch, is_split ? totals : counters);
    launch_add_buffer(&launch, counters);
    launch_add(&launch, plan, sizeof *plan);
    launch_add(&launch, identity->bytes, (size_t)identity->size);
    int status = fuse_and_launch(source, variant, &launch);
    if (!status && is_split && !device->has_warps) {
        plan->is_second = variant->skips_source = true;
        variant->name = "a reduction's last step";
        launch.groups = device_is_host(device) ? divide_up(meetings, plan->across) : meetings;
        launch.traffic += totals_bytes;
        status = fuse_and_launch(source, variant, &launch);
    }
    buffer_release(totals);
    return status;
}

int reduce_run(source *source, unsigned axes, const fold *folds) {
    if (!shape_count(&source->shape)) return 0;
    reduce_plan plan;
    if (!reduce_arrange_pairs(source, axes, &plan)) plan = arrange(source, axes);
    fields fields;
    variant variant;
    fields_choose(source, folds, plan.length, &fields, &variant);
    const packed_fields identity = fields_identity(&fields);
    const int64_t groups = reduce_choose(source, identity.size, &plan, &variant);
    return launch_reduction(source, folds, &plan, &variant, &identity, groups);
}
