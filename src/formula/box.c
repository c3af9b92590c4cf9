#include "formula/box.h"

#include "base/integer.h"

int64_t box_position(const box *own, const shape *whole) { return box_run_position(own, whole, 0); }

box box_union(const box *a, const box *b) {
    box both = *a;
    for (int axis = 0; axis < a->shape.rank; axis++) {
        const int64_t end = larger(a->starts[axis] + a->shape.extents[axis], b->starts[axis] + b->shape.extents[axis]);
        both.starts[axis] = smaller(a->starts[axis], b->starts[axis]);
        both.shape.extents[axis] = end - both.starts[axis];
    }
    return both;
}

void box_split(const box *own, int axis, box halves[2]) {
    const int64_t first = INT64_C(1) << log2_down(own->shape.extents[axis] - 1);
    halves[0] = halves[1] = *own;
    halves[0].shape.extents[axis] = first;
    halves[1].shape.extents[axis] -= first;
    halves[1].starts[axis] += first;
}

box box_broadcast(const box *own, const shape *argument) {
    box needed = box_whole(argument);
    for (int axis = 0, skipped = own->shape.rank - argument->rank; axis < argument->rank; axis++) {
        if (argument->extents[axis] == 1) continue;
        needed.starts[axis] = own->starts[skipped + axis];
        needed.shape.extents[axis] = own->shape.extents[skipped + axis];
    }
    return needed;
}

/* The smallest contiguous box that holds the flat positions from `first` to `last`. */
static box box_between(const shape *whole, int64_t first, int64_t last) {
    box cover = box_whole(whole);
    int64_t stride = shape_count(whole);
    for (int axis = 0; axis < whole->rank; axis++, first %= stride, last %= stride) {
        stride /= whole->extents[axis];
        cover.starts[axis] = first / stride;
        cover.shape.extents[axis] = last / stride - first / stride + 1;
        if (cover.shape.extents[axis] > 1) break;
    }
    return cover;
}

/* The least and the greatest coordinate that a view gives one axis of its argument. */
static void reach(const box *own, const view *view, int target, int64_t *least, int64_t *greatest) {
    *least = *greatest = view->starts[target];
    for (int axis = 0; axis < own->shape.rank; axis++) {
        if (view->targets[axis] != target) continue;
        const int64_t first = view->steps[axis] * own->starts[axis];
        const int64_t last = first + view->steps[axis] * (own->shape.extents[axis] - 1);
        *least += smaller(first, last);
        *greatest += larger(first, last);
    }
}

box box_viewed(const box *own, const view *view, const shape *argument) {
    box needed = box_whole(argument);
    for (int axis = argument->rank - 1; axis >= 0; axis--) {
        int64_t least, greatest;
        if (argument->extents[axis] == 1) continue;
        reach(own, view, axis, &least, &greatest);
        if (view->merges) return box_between(argument, least, greatest);
        needed.starts[axis] = clamp(least, 0, argument->extents[axis] - 1);
        needed.shape.extents[axis] = clamp(greatest, 0, argument->extents[axis] - 1) - needed.starts[axis] + 1;
    }
    return needed;
}

box box_unreduced(const box *own, unsigned axes, const shape *argument) {
    box needed = box_whole(argument);
    for (int axis = 0, kept = 0; axis < argument->rank; axis++) {
        if (axes >> axis & 1) continue;
        needed.starts[axis] = own->starts[kept];
        needed.shape.extents[axis] = own->shape.extents[kept++];
    }
    return needed;
}

box box_reduced(const box *own, unsigned axes) {
    box kept = {{0}, {0}};
    for (int axis = 0; axis < own->shape.rank; axis++) {
        if (axes >> axis & 1) continue;
        kept.starts[kept.shape.rank] = own->starts[axis];
        kept.shape.extents[kept.shape.rank++] = own->shape.extents[axis];
    }
    return kept;
}

int64_t box_run_length(const box *own, const shape *whole) {
    int64_t length = 1;
    for (int axis = whole->rank - 1; axis >= 0; axis--) {
        length *= own->shape.extents[axis];
        if (own->shape.extents[axis] != whole->extents[axis]) break;
    }
    return length;
}

int64_t box_run_position(const box *own, const shape *whole, int64_t first_element) {
    int64_t position = 0, stride = 1;
    for (int axis = whole->rank - 1; axis >= 0; stride *= whole->extents[axis--]) {
        position += (own->starts[axis] + first_element % own->shape.extents[axis]) * stride;
        first_element /= own->shape.extents[axis];
    }
    return position;
}
