#include "formula/mapping.h"

static const coordinate ZERO = {.further = NO_STEP};

static void start_like(mapping *made, const mapping *of, int rank) {
    made->merges = of->merges;
    made->overhangs = of->overhangs;
    made->padding = 0;
    made->rank = (int16_t)rank;
}

void mapping_start(mapping *made, const shape *shape) {
    made->merges = made->overhangs = made->padding = 0;
    made->rank = (int16_t)shape->rank;
    for (int axis = 0; axis < shape->rank; axis++) {
        made->axes[axis] = ZERO;
        made->axes[axis].strides[axis] = shape->extents[axis] != 1;
    }
}

void mapping_broadcast(const mapping *of, const shape *shape, mapping *made) {
    const int skipped = of->rank - shape->rank;
    start_like(made, of, shape->rank);
    for (int axis = 0; axis < shape->rank; axis++)
        made->axes[axis] = shape->extents[axis] == 1 ? ZERO : of->axes[skipped + axis];
    if (shape_count(shape) == 1) made->merges = made->overhangs = 0;
}

/* An overhanging coordinate may be of any size, so the arithmetic wraps. */
static void add_product(int64_t *total, int64_t a, int64_t b) {
    *total = (int64_t)((uint64_t)*total + (uint64_t)a * (uint64_t)b);
}

static int add_multiple(source *source, coordinate *total, const coordinate *added, int64_t factor) {
    add_product(&total->offset, added->offset, factor);
    for (int axis = 0; axis < source->shape.rank; axis++)
        add_product(&total->strides[axis], added->strides[axis], factor);
    if (added->further == NO_STEP || !factor) return 0;
    int term = (int)added->further, scale;
    if (factor != 1) {
        element number;
        value_store(shoal_value_signed(factor), SHOAL_INT64, &number);
        TRY(source_add_number(source, SHOAL_INT64, &number, &scale));
        TRY(source_add_step(source, OP_MULTIPLY, SHOAL_INT64, (const int[3]){term, scale}, &term));
    }
    if (total->further != NO_STEP)
        TRY(source_add_step(source, OP_ADD, SHOAL_INT64, (const int[3]){term, (int)total->further}, &term));
    total->further = term;
    return 0;
}

int mapping_view(source *source, const mapping *of, const view *view, int rank, mapping *made) {
    start_like(made, of, rank);
    if (view->merges) made->merges = true;
    if (view->overhangs) made->overhangs = true;
    for (int axis = 0; axis < rank; axis++) made->axes[axis] = (coordinate){NO_STEP, .offset = view->starts[axis]};
    for (int axis = 0; axis < of->rank; axis++)
        if (view->steps[axis])
            TRY(add_multiple(source, &made->axes[view->targets[axis]], &of->axes[axis], view->steps[axis]));
    return 0;
}

int mapping_flatten(source *source, const mapping *of, const shape *shape, coordinate *flat) {
    *flat = ZERO;
    int64_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; stride *= shape->extents[axis--])
        if (shape->extents[axis] != 1) TRY(add_multiple(source, flat, &of->axes[axis], stride));
    return 0;
}

bool mapping_rows(const source *source, const mapping *of, const node *reducer, const shape *shape, mapping *made) {
    const int last = source->shape.rank - 1, own_last = shape->rank - 1;
    if (of->merges || of->overhangs || own_last < 0 || reducer->axes != 1u << own_last ||
        shape->extents[own_last] != source->shape.extents[last] || shape_count(shape) != shape_count(&source->shape))
        return false;
    start_like(made, of, shape->rank);
    for (int axis = 0; axis < own_last; axis++) {
        if (of->axes[axis].strides[last] || of->axes[axis].further != NO_STEP) return false;
        made->axes[axis] = of->axes[axis];
    }
    made->axes[own_last] = ZERO;
    made->axes[own_last].strides[last] = 1;
    return true;
}
