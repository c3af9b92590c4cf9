#include "formula/run.h"

#include "algorithm/map.h"

enum { UNUSED = -2, WANTED = -1 };

static const shoal_array *stored_form(const node *node) { return node->computed ? node->computed : node->array; }

static int add_step(source *source, const graph *graph, node *own) {
    if (stored_form(own)) return source_add_array(source, stored_form(own), &own->step);
    if (own->operation == OP_NUMBER) {
        element number = {{0}};
        value_store(own->value, own->type, &number);
        return source_add_number(source, own->type, &number, &own->step);
    }
    int arguments[2] = {0};
    for (int k = 0; k < 2 && own->arguments[k] != NO_NODE; k++) arguments[k] = graph->nodes[own->arguments[k]].step;
    return source_add_step(source, own->operation, own->type, arguments, &own->step);
}

/* Fills a source with the element-wise work between stored arrays and `root`. */
static int make_source(graph *graph, int root, source *source) {
    node *nodes = graph->nodes;
    for (int k = 0; k < root; k++) nodes[k].step = UNUSED;
    nodes[root].step = WANTED;
    for (int k = root; k >= 0; k--)
        for (int j = 0; j < 2 && nodes[k].step == WANTED && !stored_form(&nodes[k]); j++)
            if (nodes[k].arguments[j] != NO_NODE) nodes[nodes[k].arguments[j]].step = WANTED;
    source_start(source, graph->device, &nodes[root].shape);
    for (int k = 0; k <= root; k++)
        if (nodes[k].step == WANTED) TRY(add_step(source, graph, &nodes[k]));
    return 0;
}

static int compute_reduction(graph *graph, node *own) {
    source source;
    TRY(make_source(graph, own->arguments[0], &source));
    TRY(array_make(graph->device, own->type, &own->shape, &own->computed));
    TRY(reduce_run(&source, own->reduction, own->axes, own->computed));
    int64_t lowest = 0;
    if (own->guards_power) TRY(shoal_read(own->computed, &lowest, 1));
    return lowest < 0 ? fail_negative_power() : 0;
}

static int compute_map(graph *graph, int root, shoal_array **result) {
    source source;
    TRY(make_source(graph, root, &source));
    TRY(array_make(graph->device, graph->nodes[root].type, &graph->nodes[root].shape, result));
    return map_run(&source, *result);
}

static int compute_reductions(graph *graph) {
    for (int k = 0; k < graph->result_count; k++) graph->nodes[graph->results[k]].is_needed = true;
    for (node *own = graph->nodes + graph->count; own-- > graph->nodes;) {
        own->is_needed |= own->guards_power;
        for (int j = 0; j < 2 && own->is_needed && own->arguments[j] != NO_NODE; j++)
            graph->nodes[own->arguments[j]].is_needed = true;
    }
    for (node *own = graph->nodes; own < graph->nodes + graph->count; own++)
        if (own->is_needed && own->is_reduction) TRY(compute_reduction(graph, own));
    return 0;
}

/* A reduction's array is handed over rather than copied: to the last result that names it, after all have read it. */
static bool is_handed_over(const graph *graph, int result) {
    for (int later = result + 1; later < graph->result_count; later++)
        if (graph->results[later] == graph->results[result]) return false;
    return graph->nodes[graph->results[result]].is_reduction;
}

int run_graph(graph *graph, shoal_array **results) {
    if (!graph->device) TRY(device_open(NULL, &graph->device, NULL));
    device_note_job(graph->device);
    TRY(compute_reductions(graph));
    int status = 0;
    for (int k = 0; k < graph->result_count; k++) {
        results[k] = NULL;
        if (!status && !is_handed_over(graph, k)) status = compute_map(graph, graph->results[k], &results[k]);
    }
    for (int k = 0; k < graph->result_count; k++) {
        if (status) {
            shoal_free(results[k]);
            results[k] = NULL;
        } else if (!results[k]) {
            results[k] = graph->nodes[graph->results[k]].computed;
            graph->nodes[graph->results[k]].computed = NULL;
        }
    }
    return status;
}
