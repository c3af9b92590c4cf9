/* The public calls of shoal/stream.h. */
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/log.h"

#include "formula/build.h"
#include "formula/estimate.h"
#include "formula/interpret.h"
#include "formula/schedule.h"

enum { USUAL_MEMORY = 256 << 20, LEAST_MEMORY = 4096 };

/* What a stream was opened with. The inputs' names come first among the bindings. */
typedef struct request {
    const char *formula;
    int binding_count, input_count;
    const shoal_binding *bindings;
    const shoal_input *inputs;
} request;

static int check_input(const shoal_input *input) {
    if (!input->name || !input->read)
        return fail(SHOAL_ERROR_ARGUMENT, "a stream's input needs a name, and a function that reads it");
    TRY(type_check(input->type));
    shape unused;
    if (!shape_from_extents(input->rank, input->shape, &unused)) return 0;
    return fail(SHOAL_ERROR_ARGUMENT, "`%s`: %s", input->name, shoal_error());
}

/* A column-major input is the transpose of a row-major one. */
static int add_input(graph *graph, const shoal_input *given) {
    TRY_TO_BUILD(check_input(given));
    const size_t name_bytes = strlen(given->name) + 1;
    struct {
        outside outside;
        shoal_input input;
        char name[];
    } *own = graph_allocate(graph, sizeof *own + name_bytes);
    if (!own) return FAILED;
    own->input = *given;
    own->input.name = memcpy(own->name, given->name, name_bytes);
    own->outside = (outside){given->type, {given->rank, {0}}, .input = &own->input};
    int order[SHOAL_MAX_RANK];
    for (int axis = 0; axis < given->rank; axis++) {
        order[axis] = given->is_column_major ? given->rank - 1 - axis : axis;
        own->outside.shape.extents[axis] = given->shape[order[axis]];
    }
    const node leaf = {OP_ARRAY, given->type, own->outside.shape, {NO_NODE, NO_NODE}, .outside = &own->outside};
    return build_permute(graph, build_node(graph, &leaf), order);
}

static int interpret(graph *graph, const request *given) {
    const int count = given->input_count + given->binding_count;
    shoal_binding *bindings = graph_allocate(graph, (size_t)count * sizeof *bindings);
    int *inputs = graph_allocate(graph, (size_t)given->input_count * sizeof *inputs);
    if (!bindings || !inputs) return SHOAL_ERROR_MEMORY;
    for (int k = 0; k < given->input_count; k++) {
        inputs[k] = add_input(graph, &given->inputs[k]);
        TRY_NODE(inputs[k]);
        bindings[k] = (shoal_binding){given->inputs[k].name, shoal_value_bool(false)};
    }
    for (int k = 0; k < given->binding_count; k++) bindings[given->input_count + k] = given->bindings[k];
    graph->inputs = inputs;
    graph->input_count = given->input_count;
    return interpret_formula(graph, given->formula, count, bindings);
}

/* NULL leaves the choice to the bound arrays, or to the current device. */
static device *choose_device(const request *given) {
    for (int k = 0; k < given->binding_count; k++)
        if (given->bindings[k].value.kind == SHOAL_VALUE_ARRAY) return NULL;
    if (!device_is_automatic(NULL)) return NULL;
    saved_error before;
    error_save(&before);
    graph dry;
    graph_start(&dry);
    dry.is_dry = true;
    const bool pays = !interpret(&dry, given) && estimate_gpu_pays(&dry);
    graph_finish(&dry);
    error_restore(&before);
    return pays ? NULL : device_of_host(false);
}

static int start(shoal_stream *stream, const request *given) {
    if (given->binding_count < 0 || given->input_count < 0 || given->binding_count > GRAPH_NODES ||
        given->input_count > GRAPH_NODES || (given->binding_count && !given->bindings) ||
        (given->input_count && !given->inputs))
        return fail(SHOAL_ERROR_ARGUMENT, "the lists of %d bindings and %d inputs are not valid", given->binding_count,
                    given->input_count);
    if (!stream->options.memory) stream->options.memory = USUAL_MEMORY;
    if (stream->options.memory < LEAST_MEMORY)
        return fail(SHOAL_ERROR_ARGUMENT, "a stream's memory must be at least %d bytes, or 0 for the usual amount",
                    LEAST_MEMORY);
    stream->room = stream->options.memory - stream->options.memory / PIECE_SHARE;
    graph *graph = &stream->graph;
    graph->likely_device = choose_device(given);
    graph->fetch = schedule_fetch;
    TRY(interpret(graph, given));
    TRY(graph_open(graph));
    device_note_job(graph->device);
    return schedule_nodes(stream, graph->results, graph->result_count);
}

shoal_stream *shoal_stream_open(const char *formula, int binding_count, const shoal_binding *bindings, int input_count,
                                const shoal_input *inputs, const shoal_stream_options *options) {
    shoal_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        (void)fail_host_memory();
        return NULL;
    }
    graph_start(&stream->graph);
    if (options) stream->options = *options;
    const int status = start(stream, &(request){formula, binding_count, input_count, bindings, inputs});
    if (!status) return stream;
    if (status == SHOAL_ERROR_MEMORY)
        error_record(SHOAL_ERROR_MEMORY,
                     "only element-wise work, slices and reductions stream, and the rest needs whole arrays: %s",
                     shoal_error());
    shoal_stream_close(stream);
    return NULL;
}

int shoal_stream_count(const shoal_stream *stream) { return stream ? stream->graph.result_count : -1; }

static int check_result(const shoal_stream *stream, int result) {
    if (!stream) return error_for_null("a stream", "shoal_stream_open");
    if (result >= 0 && result < stream->graph.result_count) return 0;
    return fail(SHOAL_ERROR_ARGUMENT, "there is no result %d: the formula has %d, counted from 0", result,
                stream->graph.result_count);
}

int shoal_stream_describe(const shoal_stream *stream, int result, shoal_type *type, int *rank, const int64_t **shape) {
    TRY(check_result(stream, result));
    const node *own = &stream->graph.nodes[stream->graph.results[result]];
    if (type) *type = own->type;
    if (rank) *rank = own->shape.rank;
    if (shape) *shape = own->shape.extents;
    return 0;
}

int shoal_stream_read(shoal_stream *stream, int result, int64_t start, shoal_type type, void *to, int64_t count) {
    TRY(check_result(stream, result));
    const node *own = &stream->graph.nodes[stream->graph.results[result]];
    TRY(type_check(type));
    const int64_t total = shape_count(&own->shape);
    if (start < 0 || count < 0 || start > total || count > total - start)
        return fail(SHOAL_ERROR_SHAPE, "%lld %s from position %lld %s not lie within the result's %lld",
                    (long long)count, count == 1 ? "element" : "elements", (long long)start, count == 1 ? "does" : "do",
                    (long long)total);
    if (count && !to) return fail(SHOAL_ERROR_ARGUMENT, "the place for a stream's elements is NULL");
    tile *latest = &stream->latest;
    const int node = stream->graph.results[result];
    for (int64_t at = start, length; at < start + count; at += length) {
        if (!latest->array || latest->node != node || at < latest->start ||
            at >= latest->start + shoal_count(latest->array))
            TRY(pass_tile(stream, node, at, latest));
        length = smaller(start + count, latest->start + shoal_count(latest->array)) - at;
        log_pause(latest->start > 0);
        const int status = shoal_read_as(latest->array, at - latest->start, type,
                                         (char *)to + (at - start) * types[type].size, length);
        log_pause(false);
        TRY(status);
    }
    return 0;
}

void shoal_stream_close(shoal_stream *stream) {
    if (!stream) return;
    shoal_free(stream->latest.array);
    graph_finish(&stream->graph);
    free(stream);
}
