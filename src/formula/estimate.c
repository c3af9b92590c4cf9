/* Whether a formula over host memory should move to a GPU. Its cost is known from its graph, without a trial. */
#include "base/log.h"
#include "base/workers.h"
#include "device/cost.h"
#include "formula/parse.h"

/* Rough seconds of one core for an element: most operations vectorise, division less well, and some are calls. */
static double element_seconds(const node *own) {
    const double parts = types[own->type].kind == KIND_COMPLEX ? 4 : 1;
    if (own->operation == OP_POWER || own->operation == OP_FLOOR_DIVIDE || own->operation == OP_REMAINDER)
        return parts * 10e-9;
    return parts * (own->operation == OP_DIVIDE || own->operation == OP_SQRT ? 0.8e-9 : 0.15e-9);
}

static bool gpu_pays(const graph *graph) {
    double core_seconds = 0, bytes = 0, threads = 1;
    for (const node *own = graph->nodes; own < graph->nodes + graph->count; own++) {
        const double count = (double)shape_count(&(own->is_reduction ? &graph->nodes[own->arguments[0]] : own)->shape);
        if (own->array)
            bytes += (double)array_bytes(own->array);
        else
            core_seconds += count * element_seconds(own);
        if (count > threads) threads = count;
    }
    for (int k = 0; k < graph->result_count; k++) {
        const node *result = &graph->nodes[graph->results[k]];
        bytes += (double)shape_count(&result->shape) * types[result->type].size;
    }
    const double start = cost_of_starting(), cpu = core_seconds / workers_count(),
                 gpu = start + cost_on_gpu(core_seconds, threads, bytes);
    if (start >= 0)
        log_line("the formula should take %.0f ms on the CPU, and %.0f ms on a GPU with starting and copying",
                 1e3 * cpu, 1e3 * gpu);
    return start >= 0 && gpu < cpu;
}

int shoal_gpu_pays(const char *formula, int binding_count, const shoal_binding *bindings) {
    saved_error before;
    error_save(&before);
    graph graph;
    graph_start(&graph);
    const bool pays = !parse_formula(&graph, formula, binding_count, bindings) && gpu_pays(&graph);
    graph_finish(&graph);
    error_restore(&before);
    return pays;
}
