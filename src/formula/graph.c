#include "formula/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"

typedef struct allocation {
    struct allocation *next;
    max_align_t content[];
} allocation;

void graph_start(graph *graph) {
    memset(graph, 0, offsetof(struct graph, own_nodes));
    graph->nodes = graph->own_nodes;
    graph->capacity = COUNT_OF(graph->own_nodes);
}

void graph_finish(graph *graph) {
    for (int k = 0; k < graph->count; k++) shoal_free(graph->nodes[k].computed);
    if (graph->nodes != graph->own_nodes) free(graph->nodes);
    for (allocation *next; graph->allocations; graph->allocations = next) {
        next = graph->allocations->next;
        free(graph->allocations);
    }
}

void *graph_allocate(graph *graph, size_t bytes) {
    allocation *made = calloc(1, sizeof *made + bytes);
    if (!made) {
        (void)fail_host_memory();
        return NULL;
    }
    made->next = graph->allocations;
    graph->allocations = made;
    return made->content;
}

int graph_open(graph *graph) {
    if (graph->device) return 0;
    graph->device_giver = "the first part of the formula";
    graph->device = graph->likely_device;
    return graph->device ? 0 : device_open(NULL, &graph->device, NULL);
}

/* Works out what a node inherits from its arguments. */
static void derive(const graph *graph, node *own) {
    const int64_t count = shape_count(&own->shape);
    const bool is_stored = own->operation == OP_ARRAY || own->operation == OP_REDUCE;
    own->is_contiguous = own->operation != OP_TAKE && (own->operation != OP_VIEW || own->view.keeps_order);
    own->largest_input = is_stored ? count : 0;
    own->seconds = 0;
    if (own->operation != OP_SELECT) own->arguments[2] = NO_NODE;
    if (is_stored || own->arguments[0] == NO_NODE) return;
    if (own->operation != OP_VIEW)
        own->seconds = operation_seconds(own->operation, graph->nodes[own->arguments[0]].type);
    for (int k = 0; k < 3 && own->arguments[k] != NO_NODE; k++) {
        const node *used = &graph->nodes[own->arguments[k]];
        const int64_t used_count = shape_count(&used->shape);
        own->is_contiguous &= own->view.merges || used_count == 1 || (used_count == count && used->is_contiguous);
        own->largest_input = larger(own->largest_input, used->computed ? used_count : used->largest_input);
        own->seconds += used->computed ? 0 : used->seconds;
    }
}

static bool is_same_number(const node *a, const node *b) {
    if (a->operation != OP_NUMBER || b->operation != OP_NUMBER || a->type != b->type) return false;
    element first = {{0}}, second = {{0}};
    value_store(a->value, a->type, &first);
    value_store(b->value, b->type, &second);
    return memcmp(&first, &second, sizeof first) == 0;
}

static bool is_same(const graph *graph, const node *a, const node *b) {
    if (a->operation != b->operation || a->type != b->type) return false;
    for (int k = 0; k < 3; k++) {
        const int first = a->arguments[k], second = b->arguments[k];
        if (first != second &&
            (first == NO_NODE || second == NO_NODE || !is_same_number(&graph->nodes[first], &graph->nodes[second])))
            return false;
    }
    return shape_equal(&a->shape, &b->shape) && a->reduction == b->reduction && a->axes == b->axes &&
           memcmp(&a->view, &b->view, offsetof(view, overhangs) + sizeof a->view.overhangs) == 0;
}

static int make_room(graph *graph) {
    if (graph->count < graph->capacity) return 0;
    if (graph->count >= GRAPH_NODES)
        return fail(SHOAL_ERROR_LIMIT, "the formula has more than %d terms and operations: split it into several calls",
                    GRAPH_NODES);
    node *grown = malloc(4 * sizeof *grown * (size_t)graph->capacity);
    if (!grown) return fail_host_memory();
    memcpy(grown, graph->nodes, sizeof *grown * (size_t)graph->count);
    if (graph->nodes != graph->own_nodes) free(graph->nodes);
    graph->nodes = grown;
    graph->capacity *= 4;
    return 0;
}

int graph_add(graph *graph, const node *added, int *index) {
    TRY(make_room(graph));
    node *own = &graph->nodes[graph->count];
    *own = *added;
    derive(graph, own);

    /* Numbers stay apart, so that a kernel does not depend on whether two of them happen to be equal. */
    const bool may_repeat = own->operation != OP_ARRAY && (own->shape.rank || own->largest_input);
    for (*index = may_repeat ? 0 : graph->count; *index < graph->count; ++*index)
        if (is_same(graph, &graph->nodes[*index], own)) return 0;
    graph->count++;
    return 0;
}

int graph_add_result(graph *graph, shoal_type type, const shape *shape, double seconds, int *index,
                     shoal_array **array) {
    *array = NULL;
    TRY(shape_check_size(shape));
    graph->algorithm_seconds += seconds * (double)shape_count(shape);
    TRY(graph_add(graph, &(node){OP_ARRAY, type, *shape, .arguments = {NO_NODE, NO_NODE}}, index));
    if (graph->is_dry) return 0;
    node *added = &graph->nodes[*index];
    TRY(graph_open(graph));
    TRY(array_make(graph->device, type, &added->shape, &added->computed));
    *array = added->computed;
    return 0;
}

int graph_adopt(graph *graph, shoal_array *array, int *index) {
    const int status =
        graph_add(graph, &(node){OP_ARRAY, array->type, array->shape, .arguments = {NO_NODE, NO_NODE}}, index);
    if (status)
        shoal_free(array);
    else
        graph->nodes[*index].computed = array;
    return status;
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
    if ((unsigned)value.kind > SHOAL_VALUE_COMPLEX)
        return fail(SHOAL_ERROR_ARGUMENT, "`%s` has no valid kind: make it with SHOAL_VALUE", name);
    if (value.kind == SHOAL_VALUE_UNSIGNED && value.as.integer >= 0) value.kind = SHOAL_VALUE_SIGNED;
    return graph_add(
        graph, &(node){OP_NUMBER, value_type(value), .arguments = {NO_NODE, NO_NODE}, .is_weak = true, .value = value},
        index);
}

int graph_cast(graph *graph, int of, shoal_type type, int *index) {
    const node *from = &graph->nodes[of];
    if (from->is_weak) {
        if (!value_fits(from->value, type))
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
