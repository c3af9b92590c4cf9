#include "algorithm/reduce.h"

#include <math.h>

#include "algorithm/map.h"
#include "algorithm/reduce_choice.h"
#include "base/integer.h"

EMBEDDED(reduce_plan);
EMBEDDED(reduce);

#define FACTS(code, name, combine) {name, combine},
const reduction_facts reductions[REDUCTION_COUNT] = {REDUCTIONS(FACTS)};

static shoal_type widest(shoal_type type) {
    const kind kind = types[type].kind;
    return type_with(kind == KIND_BOOL ? KIND_SIGNED : kind, kind == KIND_COMPLEX ? 16 : 8);
}

shoal_type reduction_type(reduction reduction, shoal_type of) {
    if (reductions[reduction].combine != OP_ADD || types[of].kind >= KIND_REAL) return of;
    return reduction == REDUCE_MEAN ? SHOAL_FLOAT64 : widest(of);
}

/* A mean of integers is exact wherever their total cannot overflow. A batch of narrow integers adds in 32 bits. */
static void choose_types(reduction reduction, shoal_type value, int64_t length, variant *variant) {
    shoal_type total = reductions[reduction].combine == OP_ADD ? widest(value) : value;
    if (reduction == REDUCE_MEAN && type_is_integer(value) && 8 * types[value].size + log2_up(length) > 63)
        total = SHOAL_FLOAT64;
    const bool is_narrow = total != value && type_is_integer(total) && types[value].size <= 2;
    const shoal_type partial = is_narrow ? type_with(types[total].kind, 4) : total;
    const shoal_type result = reduction_type(reduction, value), wide = widest(result);
    const operation combine = reductions[reduction].combine;
    *variant = (struct variant){.code = {reduce_plan_code, reduce_code},
                                .partial = partial,
                                .accumulator = total,
                                .result = result,
                                .helpers = {{"widen", OP_CAST, value, partial},
                                            {"combine_partial", combine, partial, partial},
                                            {"promote", OP_CAST, partial, total},
                                            {"combine", combine, total, total},
                                            {"to_result", OP_CAST, reduction == REDUCE_MEAN ? wide : total, result}}};
    if (reduction != REDUCE_MEAN) return;
    variant->helpers[5] = (helper){"to_double", OP_CAST, total, wide};
    variant->helpers[6] = (helper){"from_count", OP_CAST, SHOAL_INT64, wide};
    variant->helpers[7] = (helper){"mean", OP_DIVIDE, wide, wide};
}

/* The value that changes no total. */
static element identity_of(operation combine, shoal_type type) {
    element identity = {{0}};
    if (combine == OP_ADD) return identity;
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

/* The sum of nothing is 0, and its mean is NaN. */
static int fill_empty(source *source, reduction reduction, shoal_array *out) {
    element number = {{0}};
    if (reduction == REDUCE_MEAN)
        value_store(shoal_value_complex(NAN, types[out->type].kind == KIND_COMPLEX ? NAN : 0), out->type, &number);
    int index;
    source_start(source, source->device, &out->shape);
    TRY(source_add_number(source, out->type, &number, &index));
    return map_run(source, out);
}

int reduce_run(source *source, reduction reduction, unsigned axes, shoal_array *out) {
    if (!shape_count(&source->shape)) return fill_empty(source, reduction, out);
    reduce_plan plan = arrange(source, axes);
    variant variant;
    choose_types(reduction, source_type(source), plan.length, &variant);
    const int64_t groups = reduce_choose(source, &plan, &variant), meetings = plan.slabs * plan.tiles.value;
    const element identity = identity_of(reductions[reduction].combine, variant.accumulator);

    device *device = source->device;
    const bool is_split = plan.parts.value > 1;
    buffer *counters, *totals = NULL;
    TRY(buffer_of_counters(device, &counters));
    const size_t total_size = (size_t)types[variant.accumulator].size;
    if (is_split)
        TRY(buffer_acquire(device, (uint64_t)(meetings * plan.parts.value * plan.columns) * total_size, &totals));

    launch launch;
    launch_start(&launch, groups, variant.group);
    launch_add_buffer(&launch, out->memory);
    launch_add_buffer(&launch, is_split ? totals : counters);
    launch_add_buffer(&launch, counters);
    launch_add(&launch, &plan, sizeof plan);
    launch_add(&launch, &identity, total_size);
    int status = fuse_and_launch(source, &variant, &launch);
    if (!status && is_split && device->dialect != DIALECT_CUDA) {
        plan.is_second = true;
        launch.groups = device_is_host(device) ? divide_up(meetings, plan.across) : meetings;
        status = fuse_and_launch(source, &variant, &launch);
    }
    buffer_release(totals);
    return status;
}
