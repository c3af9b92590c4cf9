#include "formula/pass.h"

#include <string.h>

#include "base/log.h"
#include "formula/build.h"
#include "formula/run.h"

static double piece_limit(const shoal_stream *stream) { return (double)stream->options.memory / PIECE_SHARE; }

void pass_start(pass *own, shoal_stream *stream, int node, bool is_gathering) {
    *own = (pass){.stream = stream, .nodes = {node}, .node_count = 1, .shape = stream->graph.nodes[node].shape};
    if (!is_gathering) return;
    own->node_count = 0;
    own->shape = stream->graph.nodes[stream->graph.nodes[node].arguments[0]].shape;
    pass_add(own, node);
}

bool pass_add(pass *own, int reducer) {
    const graph *graph = &own->stream->graph;
    const node *added = &graph->nodes[reducer];
    const total needed = total_of(graph, added);
    if (own->reducer_count &&
        (own->reducer_count == PASS_REDUCERS || !shape_equal(&own->shape, &graph->nodes[added->arguments[0]].shape) ||
         own->total_bytes + total_bytes(&needed) > own->stream->room))
        return false;
    own->total_bytes += total_bytes(&needed);
    own->reducers[own->reducer_count++] = reducer;
    for (int k = 0; k < 2 && added->arguments[k] != NO_NODE; k++) own->nodes[own->node_count++] = added->arguments[k];
    return true;
}

/* Besides its piece, a box holds and moves three copies of its part of each total: earlier, new and combined. */
static int measure(const pass *own, const box *part, text *wanted, price *found) {
    const graph *whole = &own->stream->graph;
    piece tried;
    int made[2 * PASS_REDUCERS];
    piece_start(&tried, whole);
    if (wanted) {
        tried.widest = shape_count(&part->shape);
        tried.room = own->stream->room;
    }
    const int status = piece_make(&tried, own->nodes, own->node_count, part, made);
    *found = (price){tried.bytes, tried.cost};
    for (int k = 0; k < own->reducer_count; k++) {
        total share = total_of(whole, &whole->nodes[own->reducers[k]]);
        share.values.shape = box_reduced(part, whole->nodes[own->reducers[k]].axes).shape;
        found->bytes += 3 * (double)total_bytes(&share);
        found->cost += 3 * (double)total_bytes(&share);
    }
    if (wanted) {
        text_free(wanted);
        *wanted = tried.wanted;
        tried.wanted = (text){0};
    }
    piece_finish(&tried);
    return status;
}

/* Halves a box, unless it fits or is one element. A result's pieces must be contiguous. A reduction's may be any, so
   they follow the order of the files. */
static int halve(const pass *own, const box *part, text *wanted, box halves[2], bool *is_halved) {
    price found;
    *is_halved = false;
    TRY(measure(own, part, wanted, &found));
    double least = 0;
    for (int axis = 0; axis < part->shape.rank && found.bytes > piece_limit(own->stream); axis++) {
        if (part->shape.extents[axis] == 1 || (*is_halved && !own->reducer_count)) continue;
        box tried[2];
        price first, second;
        box_split(part, axis, tried);
        TRY(measure(own, &tried[0], wanted, &first));
        TRY(measure(own, &tried[1], wanted, &second));
        if (*is_halved && first.cost + second.cost >= least) continue;
        memcpy(halves, tried, sizeof tried);
        least = first.cost + second.cost;
        *is_halved = true;
    }
    return 0;
}

static int find_box(const pass *own, int64_t position, text *wanted, box *part) {
    *part = box_whole(&own->shape);
    for (bool is_halved = true; is_halved;) {
        box halves[2];
        TRY(halve(own, part, wanted, halves, &is_halved));
        if (is_halved) *part = halves[position >= box_position(&halves[1], &own->shape)];
    }
    return 0;
}

int pass_survey(const pass *own, text *wanted, price *found) {
    box first;
    TRY(find_box(own, 0, wanted, &first));
    TRY(measure(own, &first, wanted, found));
    found->cost *= (double)shape_count(&own->shape) / (double)shape_count(&first.shape);
    found->bytes /= piece_limit(own->stream);
    return 0;
}

static int tell(const pass *own, int64_t done) {
    const shoal_stream_options *options = &own->stream->options;
    if (!options->progress || !options->progress(done, shape_count(&own->shape), options->context)) return 0;
    return fail(SHOAL_ERROR_STOPPED, "the progress function stopped the formula");
}

/* Only a pass's first piece is logged, since the others repeat it. */
static int run_piece(const pass *own, piece *made, const box *part, const int *nodes, int count) {
    const bool is_first = !box_position(part, &own->shape);
    if (is_first && made->reads_input) {
        log_line("a pass over %s %s in pieces such as %s; the first follows", describe_shape(&own->shape).string,
                 own->reducer_count ? "reduces" : "makes a result", describe_shape(&part->shape).string);
        TRY(tell(own, 0));
    }
    log_pause(!is_first);
    const int status = piece_run(made, nodes, count);
    log_pause(false);
    return status;
}

/* Turns the nodes of a reduction's arguments into those of its total so far. */
static void reduce_part(piece *made, const node *reducer, const box *part, int *nodes) {
    const bool has_places = reducer->arguments[1] != NO_NODE;
    int pair[2] = {nodes[0], has_places ? nodes[1] : NO_NODE};
    total_reduce(&made->graph, reducer, pair);
    bool is_first = true;
    for (int axis = 0; axis < part->shape.rank; axis++) is_first &= !(reducer->axes >> axis & 1 && part->starts[axis]);
    if (!is_first) {
        const box kept = box_reduced(part, reducer->axes);
        int earlier[2] = {piece_add_outside(made, &reducer->total->values, &kept), NO_NODE};
        if (has_places) earlier[1] = piece_add_outside(made, &reducer->total->places, &kept);
        total_combine(&made->graph, reducer, earlier, pair);
    }
    memcpy(nodes, pair, (1 + has_places) * sizeof *pair);
}

static int keep_part(piece *made, const node *reducer, const box *part, const int *nodes) {
    const box kept = box_reduced(part, reducer->axes);
    for (int k = 0; k < 2 && reducer->arguments[k] != NO_NODE; k++) {
        shoal_array array;
        TRY(run_array(&made->graph, nodes[k], &array));
        TRY(outside_store(k ? &reducer->total->places : &reducer->total->values, &kept, &array));
    }
    return 0;
}

static int gather_with(pass *own, piece *made, const box *part) {
    const node *all = own->stream->graph.nodes;
    int nodes[2 * PASS_REDUCERS];
    TRY(piece_make(made, own->nodes, own->node_count, part, nodes));
    for (int k = 0, at = 0; k < own->reducer_count; at += 1 + (all[own->reducers[k++]].arguments[1] != NO_NODE))
        reduce_part(made, &all[own->reducers[k]], part, nodes + at);
    for (int k = 0; k < own->node_count; k++) TRY_NODE(nodes[k]);
    TRY(run_piece(own, made, part, nodes, own->node_count));
    int status = 0;
    log_pause(true);
    for (int k = 0, at = 0; k < own->reducer_count && !status;
         at += 1 + (all[own->reducers[k++]].arguments[1] != NO_NODE))
        status = keep_part(made, &all[own->reducers[k]], part, nodes + at);
    log_pause(false);
    own->done += shape_count(&part->shape);
    return status || !made->reads_input ? status : tell(own, own->done);
}

/* A piece is large, so it stays out of the recursion's frames. */
static __attribute__((noinline)) int gather_piece(pass *own, const box *part) {
    piece made;
    piece_start(&made, &own->stream->graph);
    const int status = gather_with(own, &made, part);
    piece_finish(&made);
    return status;
}

/* Lower halves come first, so the first piece for any result is the one that starts each reduced axis. */
static int gather_box(pass *own, const box *part) {
    box halves[2];
    bool is_halved;
    TRY(halve(own, part, NULL, halves, &is_halved));
    if (!is_halved) return gather_piece(own, part);
    TRY(gather_box(own, &halves[0]));
    return gather_box(own, &halves[1]);
}

int pass_gather(pass *own) {
    graph *graph = &own->stream->graph;
    for (int k = 0; k < own->reducer_count; k++) TRY(total_allocate(graph, &graph->nodes[own->reducers[k]]));
    own->stream->room -= own->total_bytes;
    const box all = box_whole(&own->shape);
    TRY(gather_box(own, &all));
    for (int k = 0; k < own->reducer_count; k++) graph->nodes[own->reducers[k]].total->is_complete = true;
    return 0;
}

static int make_tile(const pass *own, piece *made, const box *part, tile *tile) {
    int node;
    TRY(piece_make(made, own->nodes, 1, part, &node));
    TRY(run_piece(own, made, part, &node, 1));
    made->graph.results[made->graph.result_count++] = node;
    log_pause(true);
    const int status = run_graph(&made->graph, &tile->array);
    log_pause(false);
    tile->start = box_position(part, &own->shape);
    return status || !made->reads_input ? status : tell(own, tile->start + shape_count(&part->shape));
}

int pass_tile(shoal_stream *stream, int node, int64_t position, tile *tile) {
    shoal_free(tile->array);
    *tile = (struct tile){.node = node};
    pass own;
    box part;
    pass_start(&own, stream, node, false);
    TRY(find_box(&own, position, NULL, &part));
    piece made;
    piece_start(&made, &stream->graph);
    const int status = make_tile(&own, &made, &part, tile);
    piece_finish(&made);
    return status;
}
