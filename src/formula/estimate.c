#include "formula/estimate.h"

#include "base/log.h"
#include "base/workers.h"
#include "device/cost.h"
#include "formula/interpret.h"

bool estimate_gpu_pays(const graph *graph) {
    double core_seconds = graph->algorithm_seconds, bytes = 0, threads = 1;
    for (const node *own = graph->nodes; own < graph->nodes + graph->count; own++) {
        const node *first = own->arguments[0] == NO_NODE ? own : &graph->nodes[own->arguments[0]];
        const double count = (double)shape_count(&(own->operation == OP_REDUCE ? first : own)->shape);
        if (own->array || own->outside) bytes += count * types[own->type].size;
        if (first != own && own->operation != OP_VIEW)
            core_seconds += count * operation_seconds(own->operation, first->type);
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
    graph.is_dry = true;
    const bool pays = !interpret_formula(&graph, formula, binding_count, bindings) && estimate_gpu_pays(&graph);
    graph_finish(&graph);
    error_restore(&before);
    return pays;
}
