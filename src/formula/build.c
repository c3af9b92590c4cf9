#include "formula/build.h"

#include <math.h>

#include "formula/infer.h"

int build_node(graph *graph, const node *added) {
    int index;
    return shape_check_size(&added->shape) || graph_add(graph, added, &index) ? FAILED : index;
}

int build_number(graph *graph, shoal_value value) {
    int index;
    return graph_add_value(graph, "", value, &index) ? FAILED : index;
}

int build_unary(graph *graph, operation operation, int a) { return build_binary(graph, operation, a, NO_NODE); }

int build_binary(graph *graph, operation operation, int a, int b) {
    int index;
    return a == FAILED || b == FAILED || infer_operation(graph, operation, a, b, &index) ? FAILED : index;
}

int build_cast(graph *graph, int of, shoal_type type) {
    if (of == FAILED) return FAILED;
    const node *from = &graph->nodes[of];

    /* A number that has to be rounded, or to lose its imaginary part, does so as an array's element would. */
    const bool loses =
        types[from->type].kind > types[type].kind && (!type_is_integer(from->type) || type == SHOAL_BOOL);
    if (from->is_weak && loses) TRY_TO_BUILD(graph_cast(graph, of, from->type, &of));
    return graph_cast(graph, of, type, &of) ? FAILED : of;
}

int build_select(graph *graph, int condition, int chosen, int otherwise) {
    if (condition == FAILED || chosen == FAILED || otherwise == FAILED) return FAILED;
    node added = {OP_SELECT, infer_common_type(&graph->nodes[chosen], &graph->nodes[otherwise]),
                  shape_of(graph, condition), .arguments = {chosen, otherwise, condition}};
    for (int k = 0; k < 3; k++) {
        TRY_TO_BUILD(infer_shape(&added.shape, &graph->nodes[added.arguments[k]].shape));
        added.arguments[k] = build_cast(graph, added.arguments[k], k < 2 ? added.type : SHOAL_BOOL);
        if (added.arguments[k] == FAILED) return FAILED;
    }
    return build_node(graph, &added);
}

int build_broadcast(graph *graph, int of, const shape *shape) {
    if (of == FAILED) return FAILED;
    const node *from = &graph->nodes[of];
    const node added = {OP_CAST, from->type, *shape, .arguments = {of, NO_NODE}};
    if (!shape_broadcasts_to(&from->shape, shape))
        return fail_to_build(
            SHOAL_ERROR_SHAPE,
            "the shape %s does not broadcast to %s: from the last axis back, its extents must be equal or 1",
            describe_shape(&from->shape).string, describe_shape(shape).string);
    return shape_equal(&from->shape, shape) ? build_cast(graph, of, from->type) : build_node(graph, &added);
}

int build_position(graph *graph, const shape *shape) {
    TRY_TO_BUILD(shape_check_size(shape));
    const struct shape own = *shape;
    const node added = {OP_POSITION, SHOAL_INT64, {1, {shape_count(shape)}}, .arguments = {NO_NODE, NO_NODE}};
    return build_reshape(graph, build_node(graph, &added), &own);
}

/* The shape with 1 for every axis but these. */
static shape shape_along(const shape *shape, unsigned axes) { return shape_reduced(shape, ~axes, true); }

int build_coordinate(graph *graph, const shape *shape, int axis) {
    const struct shape line = shape_along(shape, 1u << axis);
    return build_position(graph, &line);
}

shape shape_reduced(const shape *shape, unsigned axes, bool keeps_axes) {
    struct shape kept = {0};
    for (int axis = 0; axis < shape->rank; axis++)
        if (!(axes >> axis & 1) || keeps_axes) kept.extents[kept.rank++] = axes >> axis & 1 ? 1 : shape->extents[axis];
    return kept;
}

int64_t count_reduced(const shape *shape, unsigned axes) {
    const struct shape line = shape_along(shape, axes);
    return shape_count(&line);
}

/* The sum of nothing is 0, its product 1 and its mean NaN. */
static int reduce_nothing(graph *graph, const node *reducer, const shape *shape) {
    const reduction reduction = reducer->reduction;
    for (int axis = 0; axis < shape->rank && reduction > REDUCE_PROD; axis++)
        if (reducer->axes >> axis & 1 && !shape->extents[axis])
            return fail_to_build(SHOAL_ERROR_SHAPE,
                                 "%s%s of no elements has no value: axis %d of the shape %s is empty",
                                 reducer->arguments[1] == NO_NODE ? "" : "arg", reductions[reduction].name, axis,
                                 describe_shape(shape).string);
    const shoal_value nan =
        types[reducer->type].kind == KIND_COMPLEX ? shoal_value_complex(NAN, NAN) : shoal_value_real(NAN);
    const int number = build_number(graph, reduction == REDUCE_MEAN ? nan : shoal_value_bool(reduction == REDUCE_PROD));
    return build_broadcast(graph, build_cast(graph, number, reducer->type), &reducer->shape);
}

static int add_reduction(graph *graph, reduction reduction, int of, int places, unsigned axes, bool keeps_axes) {
    if (of != FAILED) of = build_cast(graph, of, type_of(graph, of));
    if (of == FAILED || places == FAILED) return FAILED;
    const shape whole = shape_of(graph, of);
    const node added = {OP_REDUCE,
                        reduction_type(places == NO_NODE ? reduction : REDUCE_PLACE, type_of(graph, of)),
                        shape_reduced(&whole, axes, false),
                        {of, places},
                        .reduction = reduction,
                        .axes = axes};
    const shape kept = shape_reduced(&whole, axes, keeps_axes);
    return build_reshape(graph, shape_count(&whole) ? build_node(graph, &added) : reduce_nothing(graph, &added, &whole),
                         &kept);
}

int build_reduce(graph *graph, reduction reduction, int of, unsigned axes, bool keeps_axes) {
    return add_reduction(graph, reduction, of, NO_NODE, axes, keeps_axes);
}

int build_place(graph *graph, reduction extreme, int of, unsigned axes, bool keeps_axes) {
    if (of == FAILED) return FAILED;
    const shape line = shape_along(&graph->nodes[of].shape, axes);
    const int places =
        build_cast(graph, build_position(graph, &line), shape_count(&line) < INT32_MAX ? SHOAL_INT32 : SHOAL_INT64);
    return add_reduction(graph, extreme, of, places, axes, keeps_axes);
}
