#include "formula/total.h"

#include "formula/build.h"

total total_of(const graph *graph, const node *reducer) {
    const node *reduced = &graph->nodes[reducer->arguments[0]];
    const shoal_type type =
        reduction_accumulator(reducer->reduction, reduced->type, count_reduced(&reduced->shape, reducer->axes));
    return (total){
        .values = {.type = type, .shape = reducer->shape},
        .places = {.type = reducer->arguments[1] == NO_NODE ? SHOAL_NO_TYPE : SHOAL_INT64, .shape = reducer->shape}};
}

int64_t total_bytes(const total *own) {
    return shape_count(&own->values.shape) * (types[own->values.type].size + (own->places.type ? 8 : 0));
}

int total_allocate(graph *graph, node *reducer) {
    const total wanted = total_of(graph, reducer);
    total *made = graph_allocate(graph, sizeof *made + (size_t)total_bytes(&wanted));
    if (!made) return SHOAL_ERROR_MEMORY;
    *made = wanted;
    made->values.memory = (char *)(made + 1);
    made->places.memory = made->values.memory + shape_count(&reducer->shape) * types[wanted.values.type].size;
    reducer->total = made;
    return 0;
}

void total_reduce(graph *graph, const node *reducer, int pair[2]) {
    const shoal_type type = reducer->total->values.type;
    const reduction reduction = reducer->reduction == REDUCE_MEAN ? REDUCE_SUM : reducer->reduction;
    const int values = types[type].kind >= KIND_REAL ? build_cast(graph, pair[0], type) : pair[0];
    pair[0] = build_reduce(graph, reduction, values, reducer->axes, false);
    if (pair[0] == FAILED || pair[1] == NO_NODE) return;
    pair[1] = build_node(graph, &(node){OP_REDUCE,
                                        SHOAL_INT64,
                                        shape_of(graph, pair[0]),
                                        {values, pair[1]},
                                        .reduction = reduction,
                                        .axes = reducer->axes});
}

/* A NaN is always the extreme. */
static int is_extreme(graph *graph, int value, int extreme) {
    return build_binary(graph, OP_OR, build_binary(graph, OP_EQUAL, value, extreme),
                        build_binary(graph, OP_NOT_EQUAL, value, value));
}

void total_combine(graph *graph, const node *reducer, const int earlier[2], int pair[2]) {
    const int later = pair[0];
    pair[0] = build_binary(graph, reductions[reducer->reduction].combine, earlier[0], later);
    if (pair[1] == NO_NODE) return;
    const int of_later = build_select(graph, is_extreme(graph, earlier[0], pair[0]),
                                      build_binary(graph, OP_MINIMUM, earlier[1], pair[1]), pair[1]);
    pair[1] = build_select(graph, is_extreme(graph, later, pair[0]), of_later, earlier[1]);
}

int total_finish(graph *graph, const node *reducer, int64_t length, int of) {
    if (reducer->reduction == REDUCE_MEAN) of = build_binary(graph, OP_DIVIDE, of, build_real(graph, (double)length));
    return build_cast(graph, of, reducer->type);
}
