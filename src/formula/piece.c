/* Demands for boxes pass down the whole graph, from its last node to its first. Then the piece is built upwards. */
#include "formula/piece.h"

#include <math.h>

#include "formula/build.h"
#include "formula/run.h"

enum { NO_DEMAND = -1 };

/* Demands of one node that overlap or touch become one, so a stencil's array is read once. */
typedef struct demand {
    int node, made, arguments[3];
    box part;
    bool is_total;
} demand;

typedef struct load {
    int node;
    const outside *array;
    box part;
} load;

static int demand_count(const piece *own) { return (int)(own->demands.length / sizeof(demand)); }
static demand *demand_at(const piece *own, int k) { return (demand *)(void *)own->demands.bytes + k; }

void piece_start(piece *own, const graph *whole) {
    *own = (piece){.whole = whole};
    graph_start(&own->graph);
    own->graph.likely_device = whole->device;
}

void piece_finish(piece *own) {
    graph_finish(&own->graph);
    text_free(&own->wanted);
    text_free(&own->demands);
    text_free(&own->loads);
}

static int add_demand(piece *own, int node, const box *part, int *index) {
    for (*index = 0; *index < demand_count(own); ++*index) {
        demand *known = demand_at(own, *index);
        if (known->node != node) continue;
        const box both = box_union(&known->part, part);
        if (shape_count(&both.shape) > shape_count(&known->part.shape) + shape_count(&part->shape)) continue;
        known->part = both;
        return 0;
    }
    if (*index == GRAPH_NODES)
        return fail(SHOAL_ERROR_LIMIT, "the formula reads more than %d parts of its arrays: split it into several",
                    GRAPH_NODES);
    text_add_bytes(&own->demands, &(demand){node, .arguments = {NO_DEMAND, NO_DEMAND, NO_DEMAND}, .part = *part},
                   sizeof(demand));
    return own->demands.failed ? fail_host_memory() : 0;
}

static box argument_box(const graph *whole, const node *user, int k, const box *part) {
    const shape *first = &whole->nodes[user->arguments[0]].shape, *own = &whole->nodes[user->arguments[k]].shape;
    if (user->operation == OP_VIEW) return box_viewed(part, &user->view, own);
    const box spread = user->operation == OP_REDUCE ? box_unreduced(part, user->axes, first) : *part;
    box needed = box_broadcast(&spread, own);
    if (user->operation == OP_TAKE && k == 0) {
        const int axis = __builtin_ctz(user->axes);
        needed.starts[axis] = 0;
        needed.shape.extents[axis] = own->extents[axis];
    }
    return needed;
}

static bool is_left_to_total(piece *own, int index, const box *part) {
    const node *reducer = &own->whole->nodes[index];
    if (reducer->operation != OP_REDUCE) return false;
    if (reducer->total && reducer->total->is_complete) return true;
    const box needed = argument_box(own->whole, reducer, 0, part);
    const total would_be = total_of(own->whole, reducer);
    if (shape_count(&needed.shape) <= own->widest || total_bytes(&would_be) > own->room) return false;
    own->room -= total_bytes(&would_be);
    text_add_bytes(&own->wanted, &index, sizeof index);
    return true;
}

static int pass_down(piece *own, int k) {
    demand found = *demand_at(own, k);
    const node *user = &own->whole->nodes[found.node];
    if (node_stored(user)) return 0;
    if (user->outside) outside_widen(user->outside, &found.part);
    found.is_total = is_left_to_total(own, found.node, &found.part);
    for (int a = 0; a < 3 && user->arguments[a] != NO_NODE && !found.is_total; a++) {
        const box needed = argument_box(own->whole, user, a, &found.part);
        TRY(add_demand(own, user->arguments[a], &needed, &found.arguments[a]));
    }
    *demand_at(own, k) = found;
    return 0;
}

int piece_add_outside(piece *own, const outside *array, const box *part) {
    const int made =
        build_node(&own->graph, &(node){OP_ARRAY, array->type, part->shape, .arguments = {NO_NODE, NO_NODE}});
    text_add_bytes(&own->loads, &(load){made, array, *part}, sizeof(load));
    own->bytes += (double)shape_count(&part->shape) * types[array->type].size;
    own->cost += outside_cost(array, part);
    own->reads_input |= array->input != NULL;
    return made;
}

/* A box of a node that holds a larger one. */
static int cut(graph *graph, int of, const box *held, const box *part) {
    if (of == FAILED || shape_equal(&held->shape, &part->shape)) return of;
    view inner = {.merges = false};
    for (int axis = 0; axis < part->shape.rank; axis++) {
        inner.starts[axis] = part->starts[axis] - held->starts[axis];
        inner.steps[axis] = 1;
        inner.targets[axis] = (int8_t)axis;
    }
    return build_view(graph, of, &inner, &part->shape);
}

static int fetch(piece *own, int k, const box *part) {
    return cut(&own->graph, demand_at(own, k)->made, &demand_at(own, k)->part, part);
}

static int make_view(graph *graph, int of, const box *held, const shape *whole, const view *old, const box *part) {
    if (old->keeps_order && shape_count(&held->shape) == shape_count(&part->shape))
        return build_reshape(graph, of, &part->shape);
    view moved = {.overhangs = old->overhangs};
    for (int axis = 0; axis < whole->rank && !old->merges; axis++)
        moved.starts[axis] = old->starts[axis] - held->starts[axis];
    if (old->merges) moved.starts[0] = -box_position(held, whole);
    for (int axis = 0; axis < part->shape.rank; axis++) {
        moved.steps[axis] = old->steps[axis];
        if (!old->merges) moved.targets[axis] = old->targets[axis];
        moved.starts[moved.targets[axis]] += old->steps[axis] * part->starts[axis];
    }
    return build_view(graph, old->merges ? build_flatten(graph, of) : of, &moved, &part->shape);
}

/* A piece that is only planned may lack the total, and never loads it. */
static int make_from_total(piece *own, const node *reducer, const box *part) {
    const total would_be = total_of(own->whole, reducer), *kept = reducer->total ? reducer->total : &would_be;
    const int64_t length = count_reduced(&own->whole->nodes[reducer->arguments[0]].shape, reducer->axes);
    return total_finish(&own->graph, reducer, length,
                        piece_add_outside(own, kept->places.type ? &kept->places : &kept->values, part));
}

static int make_node(piece *own, const demand *asked) {
    graph *graph = &own->graph;
    const node *old = &own->whole->nodes[asked->node];
    const box *part = &asked->part, all = box_whole(&old->shape);
    node made = {old->operation,
                 old->type,
                 part->shape,
                 {NO_NODE, NO_NODE, NO_NODE},
                 .is_weak = old->is_weak,
                 .value = old->value,
                 .reduction = old->reduction,
                 .axes = old->axes};
    if (node_stored(old)) {
        made = (node){OP_ARRAY, old->type, old->shape, {NO_NODE, NO_NODE}, .array = node_stored(old)};
        return cut(graph, build_node(graph, &made), &all, part);
    }
    if (old->outside) return piece_add_outside(own, old->outside, part);
    if (asked->is_total) return make_from_total(own, old, part);
    if (old->operation == OP_POSITION)
        return build_binary(graph, OP_ADD, build_node(graph, &made), build_integer(graph, part->starts[0]));
    for (int k = 0; k < 3 && old->arguments[k] != NO_NODE; k++) {
        const box needed = argument_box(own->whole, old, k, part);
        made.arguments[k] = fetch(own, asked->arguments[k], &needed);
        if (made.arguments[k] == FAILED) return FAILED;
        if (old->operation == OP_VIEW)
            return make_view(graph, made.arguments[0], &needed, &own->whole->nodes[old->arguments[0]].shape, &old->view,
                             part);
    }
    return build_node(graph, &made);
}

/* The demand after `k` in the order of their nodes, upwards or downwards; NO_DEMAND comes first and last. */
static int next_demand(const piece *own, int k, int direction) {
    int64_t least = INT64_MAX,
            last = k == NO_DEMAND ? INT64_MIN : (int64_t)direction * demand_at(own, k)->node * GRAPH_NODES + k;
    int next = NO_DEMAND;
    for (int other = 0; other < demand_count(own); other++) {
        const int64_t order = (int64_t)direction * demand_at(own, other)->node * GRAPH_NODES + other;
        if (order <= last || order >= least) continue;
        least = order;
        next = other;
    }
    return next;
}

static bool is_among(int node, const int *nodes, int count) {
    for (int k = 0; k < count; k++)
        if (nodes[k] == node) return true;
    return false;
}

int piece_make(piece *own, const int *nodes, int count, const box *part, int *made) {
    for (int k = 0; k < count; k++) {
        const box needed = box_broadcast(part, &own->whole->nodes[nodes[k]].shape);
        TRY(add_demand(own, nodes[k], &needed, &made[k]));
    }
    for (int k = NO_DEMAND; (k = next_demand(own, k, -1)) != NO_DEMAND;) TRY(pass_down(own, k));

    /* Besides what it loads, a piece holds its result, or some node that is better stored than fused. Positions are
       fused, and a box of columns spans nearly all of the flat ones. */
    double largest = 0;
    for (int k = NO_DEMAND; (k = next_demand(own, k, 1)) != NO_DEMAND;) {
        demand *asked = demand_at(own, k);
        const node *old = &own->whole->nodes[asked->node];
        asked->made = make_node(own, asked);
        TRY_NODE(asked->made);
        if (node_stored(old) || (old->operation == OP_POSITION && !is_among(asked->node, nodes, count))) continue;
        largest = fmax(largest, (double)shape_count(&asked->part.shape) * types[old->type].size);
    }
    own->bytes += largest;
    for (int k = 0; k < count; k++) {
        const box needed = box_broadcast(part, &own->whole->nodes[nodes[k]].shape);
        made[k] = fetch(own, made[k], &needed);
        TRY_NODE(made[k]);
    }
    return own->wanted.failed ? fail_host_memory() : 0;
}

int piece_run(piece *own, const int *made, int count) {
    if (own->loads.failed) return fail_host_memory();
    const load *loads = (const load *)(const void *)own->loads.bytes;
    for (size_t k = 0; k < own->loads.length / sizeof *loads; k++)
        TRY(outside_load(loads[k].array, &loads[k].part, own->whole->device,
                         &own->graph.nodes[loads[k].node].computed));
    return run_nodes(&own->graph, made, count);
}
