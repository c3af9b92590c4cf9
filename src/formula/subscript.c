/* Subscripts, by NumPy's rules. Integers, slices and None make one view; index arrays and masks then take from it. */
#include "base/integer.h"
#include "formula/apply.h"
#include "formula/run.h"

typedef struct range {
    int64_t start, step, count;
} range;

static int read_bound(graph *graph, const term *given, int64_t extent, bool is_backwards, int64_t *bound) {
    if (!term_is_given(given)) return 0;
    TRY(term_integer(graph, given, "a slice's bound", bound));
    *bound = clamp(*bound < 0 ? *bound + extent : *bound, -is_backwards, extent - is_backwards);
    return 0;
}

static int read_slice(graph *graph, const term *slice, int64_t extent, range *made) {
    int64_t step = 1;
    if (slice->count == 3 && term_is_given(&slice->items[2]))
        TRY(term_integer(graph, &slice->items[2], "a slice's step", &step));
    if (!step) return fail(SHOAL_ERROR_VALUE, "a slice's step cannot be 0");
    step = larger(step, -INT64_MAX);
    int64_t start = step < 0 ? extent - 1 : 0, stop = step < 0 ? -1 : extent;
    TRY(read_bound(graph, &slice->items[0], extent, step < 0, &start));
    TRY(read_bound(graph, &slice->items[1], extent, step < 0, &stop));
    const int64_t count =
        step < 0 ? divide_up(larger(start - stop, 0), -step) : divide_up(larger(stop - start, 0), step);
    *made = (range){count ? start : 0, count > 1 ? step : 1, count};
    return 0;
}

static int check_index(shoal_value index, int axis, int64_t extent) {
    const bool is_huge = index.kind == SHOAL_VALUE_UNSIGNED && index.as.integer < 0;
    if (!is_huge && index.as.integer >= -extent && index.as.integer < extent) return 0;
    return fail(SHOAL_ERROR_VALUE, "the index %s is out of range for axis %d, which has %lld element%s",
                describe_value(index).string, axis, (long long)extent, extent == 1 ? "" : "s");
}

static int read_index(graph *graph, const term *given, int axis, int64_t extent, int64_t *index) {
    TRY(term_integer(graph, given, "an index", index));
    TRY(check_index(shoal_value_signed(*index), axis, extent));
    *index += *index < 0 ? extent : 0;
    return 0;
}

int build_indices(graph *graph, int of, int axis, int64_t extent) {
    if (of == FAILED) return FAILED;
    const shape shape = shape_of(graph, of);
    if (!shape_count(&shape)) return build_cast(graph, of, SHOAL_INT64);
    if (!type_is_integer(type_of(graph, of)))
        return fail_to_build(SHOAL_ERROR_TYPE, "indices must be integers, not %s: convert them with astype(int)",
                             types[type_of(graph, of)].name);
    const int ends[] = {build_reduce(graph, REDUCE_MAX, of, all_axes(&shape), false),
                        build_reduce(graph, REDUCE_MIN, of, all_axes(&shape), false)};
    if (ends[0] == FAILED || ends[1] == FAILED) return FAILED;
    TRY_TO_BUILD(run_nodes(graph, ends, 2));
    shoal_value end;
    for (int k = 0; k < 2; k++) TRY_TO_BUILD(run_value(graph, ends[k], &end) || check_index(end, axis, extent));
    of = build_cast(graph, of, SHOAL_INT64);
    if (end.as.integer >= 0) return of;
    return build_select(graph, build_binary(graph, OP_LESS, of, build_integer(graph, 0)),
                        build_binary(graph, OP_ADD, of, build_integer(graph, extent)), of);
}

int build_nonzero(graph *graph, int of, int *coordinates) {
    const shape shape = shape_of(graph, of);
    int rest = build_selection(graph, build_position(graph, &shape), build_cast(graph, of, SHOAL_BOOL));
    for (int axis = shape.rank - 1; axis > 0; axis--) {
        const int extent = build_integer(graph, shape.extents[axis]);
        coordinates[axis] = build_binary(graph, OP_REMAINDER, rest, extent);
        TRY_NODE(coordinates[axis]);
        rest = build_binary(graph, OP_FLOOR_DIVIDE, rest, extent);
    }
    coordinates[0] = rest;
    TRY_NODE(rest);
    return 0;
}

/* A subscript, part way through. The view keeps the axes that index arrays will take from. */
typedef struct subscript {
    shape whole, viewed;
    view view;
    int axis; /* the next of `whole` */

    int array_count, arrays[SHOAL_MAX_RANK], array_axes[SHOAL_MAX_RANK];

    /* The index arrays' shape goes where they stand, or first if a slice stands between them. Integers count as arrays.
     */
    int place;
    bool has_begun, has_ended;
} subscript;

static int keep_axis(subscript *own, int target, range range) {
    if (own->viewed.rank == SHOAL_MAX_RANK) return (void)fail_too_many_axes(), SHOAL_ERROR_LIMIT;
    if (target >= 0) own->view.starts[target] = range.start;
    own->view.targets[own->viewed.rank] = (int8_t)larger(target, 0);
    own->view.steps[own->viewed.rank] = range.step;
    own->viewed.extents[own->viewed.rank++] = range.count;
    return 0;
}

static int keep_whole_axis(subscript *own) {
    own->axis++;
    return keep_axis(own, own->axis - 1, (range){0, 1, own->whole.extents[own->axis - 1]});
}

static int add_indices(subscript *own, int indices) {
    TRY_NODE(indices);
    own->arrays[own->array_count] = indices;
    own->array_axes[own->array_count++] = own->viewed.rank;
    return keep_whole_axis(own);
}

static int add_mask(graph *graph, subscript *own, int mask) {
    const shape given = shape_of(graph, mask);
    int coordinates[SHOAL_MAX_RANK] = {0};
    for (int k = 0; k < given.rank; k++)
        if (given.extents[k] != own->whole.extents[own->axis + k])
            return fail(SHOAL_ERROR_SHAPE, "a mask of shape %s does not match the shape %s from axis %d on",
                        describe_shape(&given).string, describe_shape(&own->whole).string, own->axis);
    TRY(build_nonzero(graph, mask, coordinates));
    for (int k = 0; k < given.rank; k++) TRY(add_indices(own, coordinates[k]));
    return 0;
}

static bool is_mask(const graph *graph, const term *item) {
    return item->kind == TERM_NODE && type_of(graph, item->node) == SHOAL_BOOL;
}

static int add_item(graph *graph, subscript *own, const term *item, int skipped) {
    const bool picks = item->kind == TERM_NODE;
    if (picks) own->place = own->has_ended ? 0 : own->has_begun ? own->place : own->viewed.rank;
    own->has_ended |= own->has_begun && !picks;
    own->has_begun |= picks;
    if (item->kind == TERM_NONE) return keep_axis(own, -1, (range){0, 0, 1});
    for (int k = 0; item->kind == TERM_ELLIPSIS && k < skipped; k++) TRY(keep_whole_axis(own));
    if (item->kind == TERM_ELLIPSIS) return 0;
    if (is_mask(graph, item)) return add_mask(graph, own, item->node);
    const int axis = own->axis;
    if (picks && graph->nodes[item->node].shape.rank)
        return add_indices(own, build_indices(graph, item->node, axis, own->whole.extents[axis]));
    own->axis++;
    if (picks) return read_index(graph, item, axis, own->whole.extents[axis], &own->view.starts[axis]);
    range range;
    TRY(read_slice(graph, item, own->whole.extents[axis], &range));
    return keep_axis(own, axis, range);
}

/* The first indexed axis moves to the arrays' place and gains their further axes, and the others move to the end. Each
   take then leaves an extent of 1 in the place of its axis. */
static int take_block(graph *graph, const subscript *own, int viewed, shape block) {
    unsigned indexed = 0;
    for (int k = 0; k < own->array_count; k++) indexed |= 1u << own->array_axes[k];
    int order[SHOAL_MAX_RANK], rank = 0;
    for (int axis = 0; axis < own->viewed.rank; axis++) {
        if (rank == own->place) order[rank++] = own->array_axes[0];
        if (!(indexed >> axis & 1)) order[rank++] = axis;
    }
    for (int k = 1; k < own->array_count; k++) order[rank++] = own->array_axes[k];
    viewed = build_permute(graph, viewed, order);
    for (int k = 1; k < block.rank; k++) viewed = build_new_axis(graph, viewed, own->place + 1);
    if (viewed == FAILED) return FAILED;

    rank = graph->nodes[viewed].shape.rank;
    const int kept = rank - own->array_count + 1;
    for (int k = 0; k < own->array_count; k++) {
        const shape given = shape_of(graph, own->arrays[k]);
        shape placed = {rank, {1, 1, 1, 1, 1, 1, 1, 1}};
        for (int axis = 0; axis < given.rank; axis++)
            placed.extents[own->place + block.rank - given.rank + axis] = given.extents[axis];
        viewed =
            build_take(graph, viewed, build_reshape(graph, own->arrays[k], &placed), k ? kept + k - 1 : own->place);
    }
    return viewed;
}

static int take_arrays(graph *graph, subscript *own, int viewed) {
    shape block = {0};
    for (int k = 0; k < own->array_count; k++) {
        const shape given = shape_of(graph, own->arrays[k]);
        if (!shape_broadcast(&block, &given, &block))
            return fail_to_build(SHOAL_ERROR_SHAPE, "index arrays of the shapes %s and %s do not broadcast",
                                 describe_shape(&block).string, describe_shape(&given).string);
    }
    shape result = {own->viewed.rank - own->array_count + block.rank, {0}};
    if (result.rank > SHOAL_MAX_RANK) return fail_too_many_axes();
    TRY_TO_BUILD(shape_check_size(&block));

    /* Where the axes would be too many on the way, the indices go as vectors. */
    const bool is_flat = own->viewed.rank + block.rank - 1 > SHOAL_MAX_RANK;
    for (int k = 0; is_flat && k < own->array_count; k++) {
        own->arrays[k] = build_flatten(graph, build_broadcast(graph, own->arrays[k], &block));
        if (own->arrays[k] == FAILED) return FAILED;
    }
    const int taken = take_block(graph, own, viewed, is_flat ? (shape){1, {shape_count(&block)}} : block);
    if (taken == FAILED) return FAILED;
    for (int axis = 0; axis < result.rank; axis++) {
        const int inside = axis - own->place, skipped = is_flat && inside > 0 ? block.rank - 1 : 0;
        result.extents[axis] = inside >= 0 && inside < block.rank ? block.extents[inside]
                                                                  : graph->nodes[taken].shape.extents[axis - skipped];
    }
    return build_reshape(graph, taken, &result);
}

/* Makes each item that picks elements a node, and gives the number of axes that `...` stands for. */
static int prepare_items(graph *graph, const shape *whole, term *items, int count, int *skipped, const char **fault) {
    int used = 0, ellipses = 0;
    for (term *item = items; item < items + count; item++) {
        if (item->kind == TERM_NONE) continue;
        if (item->kind == TERM_ELLIPSIS && ellipses++)
            return fail(SHOAL_ERROR_SYNTAX, "a subscript may have only one `...`");
        used += item->kind == TERM_SLICE;
        if (item->kind == TERM_ELLIPSIS || item->kind == TERM_SLICE) continue;
        *item = (term){TERM_NODE, .node = term_node(graph, item), .at = item->at};
        TRY_NODE(item->node);
        const int rank = is_mask(graph, item) ? graph->nodes[item->node].shape.rank : 1;
        used += rank;
        if (rank) continue;
        *fault = item->at ? item->at : *fault;
        return fail(SHOAL_ERROR_TYPE, "a single True or False is no index: use a mask with axes, or where()");
    }
    *skipped = whole->rank - used;
    if (used <= whole->rank) return 0;
    return fail(SHOAL_ERROR_SHAPE, "there %s %d %s for the shape %s", used == 1 ? "is" : "are", used,
                used == 1 ? "index" : "indices", describe_shape(whole).string);
}

static int subscript_array(graph *graph, int of, term *items, int count, term *result, const char **fault) {
    subscript own = {.whole = shape_of(graph, of)};
    int skipped;
    TRY(prepare_items(graph, &own.whole, items, count, &skipped, fault));
    if (count == 1 && is_mask(graph, items) && shape_equal(&own.whole, &graph->nodes[items->node].shape))
        return term_gather(graph, TERM_SELECTION, (const term[]){term_of_node(of), *items, {.kind = TERM_NONE}}, 3,
                           result);
    for (int k = 0; k < count; k++) {
        const int status = add_item(graph, &own, &items[k], skipped);
        if (status && items[k].at) *fault = items[k].at;
        TRY(status);
    }
    while (own.axis < own.whole.rank) TRY(keep_whole_axis(&own));
    bool keeps_all = shape_count(&own.viewed) == shape_count(&own.whole);
    for (int axis = 0; axis < own.viewed.rank; axis++) keeps_all &= own.view.steps[axis] >= 0;
    of = keeps_all ? build_reshape(graph, of, &own.viewed) : build_view(graph, of, &own.view, &own.viewed);
    if (own.array_count) of = take_arrays(graph, &own, of);
    TRY_NODE(of);
    *result = term_of_node(of);
    return 0;
}

static int subscript_tuple(graph *graph, term *tuple, const term *given) {
    int64_t index;
    if (given->kind != TERM_SLICE) {
        TRY(read_index(graph, given, 0, tuple->count, &index));
        *tuple = tuple->items[index];
        return 0;
    }
    range range;
    TRY(read_slice(graph, given, tuple->count, &range));
    term *items = graph_allocate(graph, (size_t)range.count * sizeof *items);
    if (!items) return SHOAL_ERROR_MEMORY;
    for (index = 0; index < range.count; index++) items[index] = tuple->items[range.start + index * range.step];
    return term_gather(graph, TERM_TUPLE, items, (int)range.count, tuple);
}

int apply_subscript(graph *graph, term *terms, const char **fault) {
    if (terms->kind == TERM_TUPLE) return subscript_tuple(graph, terms, &terms[1]);
    const int of = term_node(graph, terms), count = terms[1].kind == TERM_TUPLE ? terms[1].count : 1;
    TRY_NODE(of);
    term items[2 * SHOAL_MAX_RANK + 1];
    if (count > COUNT_OF(items))
        return fail(SHOAL_ERROR_SHAPE, "there are %d indices, and an array has %d axes at most", count, SHOAL_MAX_RANK);
    for (int k = 0; k < count; k++) items[k] = terms[1].kind == TERM_TUPLE ? terms[1].items[k] : terms[1];
    return subscript_array(graph, of, items, count, terms, fault);
}
