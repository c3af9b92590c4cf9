#include "formula/schedule.h"

#include <stdlib.h>

#include "base/log.h"
#include "device/transfer.h"
#include "formula/run.h"

/* A pass that would read its inputs this many times over holds them whole instead, if there is room. */
enum { MOST_READINGS = 64 };

static int64_t node_bytes(const node *own) { return shape_count(&own->shape) * types[own->type].size; }

/* Marks the inputs that a node needs and that are still outside, in `users`, and gives their size. */
static double mark_inputs(graph *graph, int index) {
    double bytes = 0;
    for (int k = 0; k < graph->count; k++) graph->nodes[k].users = k == index;
    for (node *own = graph->nodes + index + 1; own-- > graph->nodes;) {
        if (node_stored(own)) own->users = 0;
        if (own->users && own->outside) bytes += (double)node_bytes(own) + 1;
        for (int k = 0; k < 3 && own->users && own->arguments[k] != NO_NODE; k++)
            graph->nodes[own->arguments[k]].users = 1;
    }
    return bytes;
}

static int load_inputs(graph *graph, int index) {
    mark_inputs(graph, index);
    for (node *own = graph->nodes; own <= graph->nodes + index; own++) {
        if (!own->users || !own->outside) continue;
        log_line("`%s` cannot be streamed here, so all %s of it are held", own->outside->input->name,
                 describe_size((uint64_t)node_bytes(own)).string);
        const box all = box_whole(&own->shape);
        TRY(outside_load(own->outside, &all, graph->device, &own->computed));
    }
    return 0;
}

/* Surveys a pass for a node, and adds the reductions that it wants to `queue`. If the node cannot be streamed, it is
   stored. Otherwise the pass is ready if it wants none. */
static int survey(const pass *own, int index, text *queue, bool *is_ready) {
    graph *graph = &own->stream->graph;
    text wanted = {0};
    price found;
    const int status = pass_survey(own, &wanted, &found);
    const int *more = (const int *)(const void *)wanted.bytes;
    for (size_t k = 0; k < wanted.length / sizeof *more; k++) {
        bool is_new = true;
        for (size_t known = 0; known < queue->length / sizeof *more; known++)
            is_new &= ((const int *)(const void *)queue->bytes)[known] != more[k];
        if (is_new) text_add_bytes(queue, &more[k], sizeof *more);
    }
    *is_ready = !wanted.length;
    text_free(&wanted);
    if (status || !*is_ready) return status;

    const double inputs = mark_inputs(graph, index), held = inputs + (double)node_bytes(&graph->nodes[index]);
    const bool is_slow = found.cost > MOST_READINGS * (held + RUN_BYTES + 8 * (double)shape_count(&own->shape));
    if (found.bytes <= 1 && !(is_slow && 2 * held < (double)buffer_room(graph->device))) return 0;
    *is_ready = false;
    TRY(load_inputs(graph, index));
    return run_nodes(graph, &index, 1);
}

/* Gathers the totals that can share the next pass. It leaves `queue` empty if the nodes need none. */
static int take_turn(shoal_stream *stream, const int *nodes, int count, text *queue) {
    pass tried, shared = {.reducer_count = 0};
    bool is_ready;
    for (int k = 0; k < count; k++) {
        pass_start(&tried, stream, nodes[k], false);
        if (shape_count(&tried.shape) && !node_stored(&stream->graph.nodes[nodes[k]]))
            TRY(survey(&tried, nodes[k], queue, &is_ready));
    }
    for (size_t k = 0; k < queue->length / sizeof(int); k++) {
        const int reducer = ((const int *)(const void *)queue->bytes)[k];
        pass_start(&tried, stream, reducer, true);
        TRY(survey(&tried, reducer, queue, &is_ready));
        if (is_ready && shared.reducer_count) pass_add(&shared, reducer);
        if (is_ready && !shared.reducer_count) shared = tried;
    }
    if (queue->failed) return fail_host_memory();
    return shared.reducer_count ? pass_gather(&shared) : 0;
}

int schedule_nodes(shoal_stream *stream, const int *nodes, int count) {
    int status = 0;
    for (bool has_more = true; has_more && !status;) {
        text queue = {0};
        status = take_turn(stream, nodes, count, &queue);
        has_more = queue.length;
        text_free(&queue);

        /* The next pass has other sizes, so the pool's idle memory would only add to what it holds. */
        if (has_more && device_is_host(stream->graph.device)) buffer_reclaim(stream->graph.device);
    }
    return status;
}

static int fill_by_tiles(shoal_stream *stream, int index, shoal_array *array, tile *latest) {
    for (int64_t start = 0; start < shoal_count(array); start += shoal_count(latest->array)) {
        TRY(pass_tile(stream, index, start, latest));
        const size_t bytes = array_bytes(latest->array);
        void *copy = malloc(bytes);
        int status = copy ? buffer_download(latest->array->memory, 0, copy, bytes) : fail_host_memory();
        if (!status)
            status = buffer_upload(array->memory, (size_t)start * (size_t)types[array->type].size, copy, bytes);
        free(copy);
        TRY(status);
    }
    return 0;
}

static int store_by_tiles(shoal_stream *stream, int index) {
    node *own = &stream->graph.nodes[index];
    shoal_array *array;
    TRY(array_make(stream->graph.device, own->type, &own->shape, &array));
    tile latest = {.array = NULL};
    const int status = fill_by_tiles(stream, index, array, &latest);
    shoal_free(latest.array);
    if (status)
        shoal_free(array);
    else
        own->computed = array;
    return status;
}

int schedule_fetch(graph *graph, const int *nodes, int count) {
    shoal_stream *stream = (shoal_stream *)graph;
    for (int k = 0; k < count; k++)
        if ((double)node_bytes(&graph->nodes[nodes[k]]) + 1 >= mark_inputs(graph, nodes[k]))
            TRY(load_inputs(graph, nodes[k]));
    bool needs_input = false;
    for (int k = 0; k < count; k++) needs_input |= mark_inputs(graph, nodes[k]) > 0;
    if (needs_input) TRY(schedule_nodes(stream, nodes, count));
    for (int k = 0; k < count && needs_input; k++)
        if (mark_inputs(graph, nodes[k]) > 0) TRY(store_by_tiles(stream, nodes[k]));
    return 0;
}
