#include "formula/graph.h"

#include <stdlib.h>
#include <string.h>

void graph_start(graph *graph) {
    graph->nodes = graph->own_nodes;
    graph->capacity = COUNT_OF(graph->own_nodes);
    graph->count = graph->result_count = 0;
    graph->device = NULL;
}

void graph_finish(graph *graph) {
    for (int k = 0; k < graph->count; k++) shoal_free(graph->nodes[k].computed);
    if (graph->nodes != graph->own_nodes) free(graph->nodes);
}

int graph_add(graph *graph, const node *added, int *index) {
    if (graph->count == graph->capacity) {
        if (graph->count >= GRAPH_NODES)
            return fail(SHOAL_ERROR_LIMIT,
                        "the formula has more than %d terms and operations: split it into several calls", GRAPH_NODES);
        node *grown = malloc(4 * sizeof *grown * (size_t)graph->capacity);
        if (!grown) return fail_host_memory();
        memcpy(grown, graph->nodes, sizeof *grown * (size_t)graph->count);
        if (graph->nodes != graph->own_nodes) free(graph->nodes);
        graph->nodes = grown;
        graph->capacity *= 4;
    }
    graph->nodes[graph->count] = *added;
    *index = graph->count++;
    return 0;
}

static int add_array(graph *graph, const char *name, const shoal_array *array, int *index) {
    if (!array) return error_for_null_array();
    for (*index = 0; *index < graph->count; ++*index)
        if (graph->nodes[*index].array == array) return 0;
    if (!graph->device) {
        graph->device = array_device(array);
        graph->device_giver = name;
    }
    if (graph->device != array_device(array))
        return fail_across_devices(graph->device_giver, graph->device, name, array_device(array));
    return graph_add(graph, &(node){OP_ARRAY, array->type, array->shape, {NO_NODE, NO_NODE}, .array = array}, index);
}

int graph_add_value(graph *graph, const char *name, shoal_value value, int *index) {
    if (value.kind == SHOAL_VALUE_ARRAY) return add_array(graph, name, value.as.array, index);
    static const shoal_type defaults[] = {[SHOAL_VALUE_BOOL] = SHOAL_BOOL,
                                          [SHOAL_VALUE_SIGNED] = SHOAL_INT64,
                                          [SHOAL_VALUE_UNSIGNED] = SHOAL_UINT64,
                                          [SHOAL_VALUE_REAL] = SHOAL_FLOAT64,
                                          [SHOAL_VALUE_COMPLEX] = SHOAL_COMPLEX128};
    if ((unsigned)value.kind >= COUNT_OF(defaults))
        return fail(SHOAL_ERROR_ARGUMENT, "`%s` has no valid kind: make it with SHOAL_VALUE", name);
    if (value.kind == SHOAL_VALUE_UNSIGNED && value.as.integer >= 0) value.kind = SHOAL_VALUE_SIGNED;
    return graph_add(
        graph,
        &(node){OP_NUMBER, defaults[value.kind], .arguments = {NO_NODE, NO_NODE}, .is_weak = true, .value = value},
        index);
}

int graph_cast(graph *graph, int of, shoal_type type, int *index) {
    const node *from = &graph->nodes[of];
    if (from->is_weak) {
        element unused;
        if (!value_store(from->value, type, &unused))
            return fail(SHOAL_ERROR_VALUE,
                        "%s is out of range for %s, the type that it meets: write it with a decimal point to "
                        "compute in floating point",
                        describe_value(from->value).string, types[type].name);
        return graph_add(graph, &(node){OP_NUMBER, type, .arguments = {NO_NODE, NO_NODE}, .value = from->value}, index);
    }
    *index = of;
    return from->type == type
               ? 0
               : graph_add(graph, &(node){OP_CAST, type, from->shape, .arguments = {of, NO_NODE}}, index);
}

static int mark_axes(const shape *shape, const int64_t *axes, int axis_count, unsigned *marked) {
    *marked = axes ? 0 : (1u << shape->rank) - 1;
    for (int k = 0; axes && k < axis_count; k++) {
        if (axes[k] < -shape->rank || axes[k] >= shape->rank)
            return fail(SHOAL_ERROR_SHAPE, "there is no axis %lld in the shape %s: axes count from 0, or back from -1",
                        (long long)axes[k], describe_shape(shape).string);
        const unsigned bit = 1u << (axes[k] < 0 ? axes[k] + shape->rank : axes[k]);
        if (*marked & bit) return fail(SHOAL_ERROR_SHAPE, "axis %lld is listed twice", (long long)axes[k]);
        *marked |= bit;
    }
    return 0;
}

int graph_reduce(graph *graph, reduction reduction, int of, const int64_t *axes, int axis_count, bool keeps_axes,
                 int *index) {
    TRY(graph_cast(graph, of, graph->nodes[of].type, &of));
    const node *from = &graph->nodes[of];
    node added = {OP_ARRAY, reduction_type(reduction, from->type), .arguments = {of, NO_NODE}, .is_reduction = true,
                  .reduction = reduction};
    TRY(mark_axes(&from->shape, axes, axis_count, &added.axes));
    for (int axis = 0; axis < from->shape.rank; axis++) {
        const bool is_reduced = added.axes >> axis & 1;
        if (is_reduced && !from->shape.extents[axis] && reductions[reduction].combine != OP_ADD)
            return fail(SHOAL_ERROR_SHAPE, "%s of no elements has no value: axis %d of the shape %s is empty",
                        reductions[reduction].name, axis, describe_shape(&from->shape).string);
        if (!is_reduced || keeps_axes)
            added.shape.extents[added.shape.rank++] = is_reduced ? 1 : from->shape.extents[axis];
    }
    return graph_add(graph, &added, index);
}
