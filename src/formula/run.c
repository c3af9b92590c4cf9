#include "formula/run.h"

#include "device/transfer.h"
#include "formula/plan.h"

/* Counts the uses of each node that those marked live need, down to stored ones, and clears the marks. */
static void count_users(graph *graph) {
    for (node *own = graph->nodes; own < graph->nodes + graph->count; own++) {
        own->users = own->is_live;
        own->is_live = false;
    }
    for (node *own = graph->nodes + graph->count; own-- > graph->nodes;)
        for (int k = 0; k < 3 && own->users && !own->computed && own->arguments[k] != NO_NODE; k++)
            graph->nodes[own->arguments[k]].users++;
}

void run_release(graph *graph) {
    count_users(graph);
    for (node *own = graph->nodes; own < graph->nodes + graph->count; own++) {
        if (own->users || !own->computed) continue;
        shoal_free(own->computed);
        own->computed = NULL;
    }
}

/* The nodes that are to be stored. When they are the graph's results, nothing else is wanted ever again. */
typedef struct goal {
    const int *nodes;
    int count;
    bool is_final;
} goal;

static void survey(graph *graph, const goal *goal) {
    for (int k = 0; k < goal->count; k++) graph->nodes[goal->nodes[k]].is_live = true;
    if (goal->is_final)
        run_release(graph);
    else
        count_users(graph);
}

/* A reshape has the same bytes as its argument. */
static int without_reshapes(const graph *graph, int index) {
    while (graph->nodes[index].view.keeps_order && !graph->nodes[index].computed)
        index = graph->nodes[index].arguments[0];
    return index;
}

/* The nodes that wait for another form a stack, since a chain of them may be too long to recurse through. */
static int store(graph *graph, const goal *goal, int index) {
    graph->nodes[index].waiting = NO_NODE;
    while (index != NO_NODE) {
        int missing, status = 0;
        if (!node_stored(&graph->nodes[index])) {
            survey(graph, goal);
            status = plan_node(graph, index, &missing);
        }
        if (status == LOWER_LATER) {
            graph->nodes[missing].waiting = index;
            index = missing;
        } else {
            TRY(status);
            index = graph->nodes[index].waiting;
        }
    }
    return 0;
}

static int make_ready(graph *graph, const int *nodes, int count) {
    TRY(graph_open(graph));
    return graph->fetch ? graph->fetch(graph, nodes, count) : 0;
}

/* Reductions come first, so that no kernel repeats one of them along its rows. */
static int store_all(graph *graph, const goal *goal) {
    TRY(make_ready(graph, goal->nodes, goal->count));
    device_note_job(graph->device);
    for (int round = 0; round < 2; round++)
        for (int k = 0; k < goal->count; k++) {
            const int index = without_reshapes(graph, goal->nodes[k]);
            if (round || graph->nodes[index].operation == OP_REDUCE) TRY(store(graph, goal, index));
        }
    return 0;
}

int run_nodes(graph *graph, const int *nodes, int count) {
    return graph->is_dry ? 0 : store_all(graph, &(goal){nodes, count, false});
}

int run_array(graph *graph, int of, shoal_array *array) {
    TRY(run_nodes(graph, &of, 1));
    const shoal_array *stored = node_stored(&graph->nodes[without_reshapes(graph, of)]);
    *array = (shoal_array){.memory = stored->memory, .type = stored->type, .shape = graph->nodes[of].shape};
    return 0;
}

int run_value(graph *graph, int of, shoal_value *value) {
    const node *own = &graph->nodes[of];
    element bytes = {{0}};
    if (own->is_weak || own->operation == OP_NUMBER) {
        value_store(own->value, own->type, &bytes);
    } else if (!graph->is_dry) {
        shoal_array array;
        TRY(run_array(graph, of, &array));
        TRY(buffer_download(array.memory, 0, &bytes, array_bytes(&array)));
    }
    *value = value_load(own->type, &bytes);
    return 0;
}

int run_source_of_many(graph *graph, const int *nodes, int count, source *source, int *steps) {
    TRY(make_ready(graph, nodes, count));
    int status, missing;
    while ((status = lower_nodes(graph, &(order){nodes, count, false}, source, steps, &missing)) == LOWER_LATER)
        TRY(store(graph, &(goal){nodes, count, false}, missing));
    return status ? status : source_set_values(source, &steps[count - 1], 1);
}

int run_source(graph *graph, int of, source *source) {
    int step;
    return run_source_of_many(graph, &of, 1, source, &step);
}

/* A stored node goes to the last result that it serves. Earlier ones get copies, as do the caller's own arrays. */
static int hand_over(graph *graph, const int *stored, int k, shoal_array **result) {
    node *own = &graph->nodes[stored[k]];
    bool is_kept = !own->computed;
    for (int later = k + 1; later < graph->result_count; later++) is_kept |= stored[later] == stored[k];
    int missing;
    if (is_kept) {
        TRY(plan_map(graph, stored[k], result, &missing));
    } else {
        *result = own->computed;
        own->computed = NULL;
    }
    (*result)->shape = graph->nodes[graph->results[k]].shape;
    return 0;
}

int run_graph(graph *graph, shoal_array **results) {
    int stored[SHOAL_MAX_RESULTS] = {0};
    for (int k = 0; k < graph->result_count; k++) {
        results[k] = NULL;
        stored[k] = without_reshapes(graph, graph->results[k]);
    }
    int status = store_all(graph, &(goal){stored, graph->result_count, true});
    for (int k = 0; k < graph->result_count && !status; k++) status = hand_over(graph, stored, k, &results[k]);
    for (int k = 0; k < graph->result_count && status; k++) {
        shoal_free(results[k]);
        results[k] = NULL;
    }
    return status;
}
