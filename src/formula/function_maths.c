/* Element-wise functions that are made of several operations, or take options. */
#include <float.h>
#include <math.h>

#include "formula/call.h"
#include "formula/infer.h"

static kind kind_of(const graph *graph, int of) { return types[type_of(graph, of)].kind; }

/* Takes bound 0 or 1 by either of its names. A Python integer beyond that end of an integer type is no bound. */
static int take_bound(call *call, int end, shoal_type type, int *bound) {
    const int k = call_has(call, 1 + end) ? 1 + end : 3 + end;
    if (call_has(call, 1 + end) && call_has(call, 3 + end))
        return call_blame(call, 3 + end, fail(SHOAL_ERROR_SYNTAX, "clip is given this bound twice: leave one out"));
    if (!call_has(call, k)) return 0;
    TRY(take_node(call, k, bound));
    const node *own = &call->graph->nodes[*bound];
    if (own->is_weak && type_is_integer(own->type) && type_is_integer(type) && !value_fits(own->value, type) &&
        (value_real(own->value) > 0) == end)
        *bound = NO_NODE;
    return 0;
}

static int run_clip(call *call) {
    graph *graph = call->graph;
    int nodes[3] = {NO_NODE, NO_NODE, NO_NODE};
    TRY(take_array(call, 0, nodes));
    for (int end = 0; end < 2; end++) TRY(take_bound(call, end, type_of(graph, nodes[0]), &nodes[1 + end]));
    int strong[3];
    for (int k = 0; k < 3; k++) strong[k] = nodes[k] == NO_NODE || graph->nodes[nodes[k]].is_weak ? NO_NODE : nodes[k];
    int clipped = build_cast(graph, nodes[0], infer_array_type(graph, strong, 3));
    TRY_NODE(clipped);

    /* A number of a higher kind changes the type for both bounds. */
    for (int k = 1; k < 3; k++)
        if (nodes[k] != NO_NODE && graph->nodes[nodes[k]].is_weak) {
            clipped = build_cast(graph, clipped, infer_common_type(&graph->nodes[clipped], &graph->nodes[nodes[k]]));
            TRY_NODE(clipped);
        }
    for (int k = 1; k < 3; k++)
        if (nodes[k] != NO_NODE) clipped = build_binary(graph, k == 1 ? OP_MAXIMUM : OP_MINIMUM, clipped, nodes[k]);
    return give_node(call, clipped);
}

/* Does real work on a real array, or on each part of a complex one. */
static int on_parts(graph *graph, int of, int (*work)(struct graph *, int, const void *), const void *context) {
    const shoal_type type = type_of(graph, of);
    if (types[type].kind != KIND_COMPLEX) return work(graph, of, context);
    const int real = work(graph, build_unary(graph, OP_REAL, of), context);
    const int imaginary = work(graph, build_unary(graph, OP_IMAG, of), context);
    return build_binary(graph, OP_JOIN_PARTS, build_cast(graph, real, type), imaginary);
}

/* NumPy's method, so its results: scale, round to even, and scale back. */
static int round_part(graph *graph, int of, const void *context) {
    const int64_t decimals = *(const int64_t *)context;
    if (!decimals) return build_unary(graph, OP_RINT, of);
    double power = 1;
    for (int64_t k = 0; k != decimals && power <= DBL_MAX; k += decimals < 0 ? -1 : 1) power *= 10;
    const int scale = build_real(graph, power);
    const int scaled = build_binary(graph, decimals > 0 ? OP_MULTIPLY : OP_DIVIDE, of, scale);
    return build_binary(graph, decimals > 0 ? OP_DIVIDE : OP_MULTIPLY, build_unary(graph, OP_RINT, scaled), scale);
}

static int run_round(call *call) {
    graph *graph = call->graph;
    int of;
    int64_t decimals = 0;
    TRY(take_array(call, 0, &of));
    TRY(take_integer(call, 1, &decimals));
    const shoal_type type = type_of(graph, of);
    if (type == SHOAL_BOOL && decimals)
        return call_blame(call, 1, fail(SHOAL_ERROR_TYPE, "bool has no decimals to round: multiply it by 1 first"));
    if (!type_is_integer(type)) return give_node(call, on_parts(graph, of, round_part, &decimals));
    if (decimals >= 0) return give_node(call, of);

    /* The widest integer comes between, so that a narrow one wraps as NumPy's does. */
    const int rounded = build_cast(graph, round_part(graph, of, &decimals), type_with(types[type].kind, 8));
    return give_node(call, build_cast(graph, rounded, type));
}

/* `context` has the nodes to put for NaN, infinity and minus infinity. */
static int replace_in_part(graph *graph, int of, const void *context) {
    static const operation tests[] = {OP_ISNAN, OP_ISPOSINF, OP_ISNEGINF};
    if (of == FAILED) return FAILED;
    int result = of;
    for (int k = 0; k < COUNT_OF(tests); k++) {
        const int replacement = build_cast(graph, ((const int *)context)[k], type_of(graph, of));
        result = build_select(graph, build_unary(graph, tests[k], of), replacement, result);
    }
    return result;
}

static int run_nan_to_num(call *call) {
    graph *graph = call->graph;
    int of, replacements[3];
    bool copies = true;
    TRY(take_array(call, 0, &of));
    TRY(take_truth(call, 1, &copies));
    if (!copies)
        return call_blame(call, 1, fail(SHOAL_ERROR_VALUE, "a formula never changes its arrays: leave out copy=False"));
    const double largest = type_is_double(type_of(graph, of)) ? DBL_MAX : FLT_MAX;
    for (int k = 0; k < 3; k++) {
        double value = k == 0 ? 0 : k == 1 ? largest : -largest;
        TRY(take_real(call, 2 + k, &value));
        replacements[k] = build_real(graph, value);
    }
    return give_node(call, kind_of(graph, of) < KIND_REAL ? of : on_parts(graph, of, replace_in_part, replacements));
}

enum { EACH, ALL };

static int run_isclose(call *call) {
    graph *graph = call->graph;
    int a, b, relative = build_real(graph, 1e-5), absolute = build_real(graph, 1e-8);
    bool matches_nan = false;
    TRY(take_node(call, 0, &a));
    TRY(take_node(call, 1, &b));
    if (call_has(call, 2)) TRY(take_node(call, 2, &relative));
    if (call_has(call, 3)) TRY(take_node(call, 3, &absolute));
    TRY(take_truth(call, 4, &matches_nan));
    if (kind_of(graph, b) < KIND_REAL) b = build_binary(graph, OP_MULTIPLY, b, build_real(graph, 1));

    const int gap = build_unary(graph, OP_ABSOLUTE, build_binary(graph, OP_SUBTRACT, a, b));
    const int share = build_binary(graph, OP_MULTIPLY, relative, build_unary(graph, OP_ABSOLUTE, b));
    int close = build_binary(graph, OP_LESS_EQUAL, gap, build_binary(graph, OP_ADD, absolute, share));
    close = build_binary(graph, OP_AND, close, build_unary(graph, OP_ISFINITE, b));
    close = build_binary(graph, OP_OR, close, build_binary(graph, OP_EQUAL, a, b));
    if (matches_nan) {
        const int both = build_binary(graph, OP_AND, build_unary(graph, OP_ISNAN, a), build_unary(graph, OP_ISNAN, b));
        close = build_binary(graph, OP_OR, close, both);
    }
    TRY_NODE(close);
    if (call->function->choice == EACH) return give_node(call, close);
    const shape shape = shape_of(graph, close);
    const int far = build_reduce(graph, REDUCE_SUM, build_unary(graph, OP_INVERT, close), all_axes(&shape), false);
    return give_node(call, build_unary(graph, OP_LOGICAL_NOT, far));
}

static int run_divmod(call *call) {
    int a, b;
    TRY(take_node(call, 0, &a));
    TRY(take_node(call, 1, &b));
    const int both[] = {build_binary(call->graph, OP_FLOOR_DIVIDE, a, b),
                        build_binary(call->graph, OP_REMAINDER, a, b)};
    return give_tuple(call, both, COUNT_OF(both));
}

static int run_modf(call *call) {
    graph *graph = call->graph;
    int of;
    TRY(take_array(call, 0, &of));
    of = build_cast(graph, of, type_promote(type_of(graph, of), SHOAL_FLOAT32));
    const int whole = build_unary(graph, OP_TRUNC, of);
    const int rest = build_select(graph, build_unary(graph, OP_ISINF, of), build_integer(graph, 0),
                                  build_binary(graph, OP_SUBTRACT, of, whole));
    const int both[] = {build_binary(graph, OP_COPYSIGN, rest, of), whole};
    return give_tuple(call, both, COUNT_OF(both));
}

static int run_angle(call *call) {
    graph *graph = call->graph;
    int of;
    bool in_degrees = false;
    TRY(take_array(call, 0, &of));
    TRY(take_truth(call, 1, &in_degrees));
    const int up = kind_of(graph, of) == KIND_COMPLEX ? build_unary(graph, OP_IMAG, of) : build_integer(graph, 0);
    const int angle = build_binary(graph, OP_ARCTAN2, up, build_unary(graph, OP_REAL, of));
    return give_node(call, in_degrees ? build_binary(graph, OP_MULTIPLY, angle, build_real(graph, 180 / M_PI)) : angle);
}

static int run_sinc(call *call) {
    graph *graph = call->graph;
    int of;
    TRY(take_array(call, 0, &of));
    const int angle = build_binary(graph, OP_MULTIPLY, of, build_real(graph, M_PI));
    const int ratio = build_binary(graph, OP_DIVIDE, build_unary(graph, OP_SIN, angle), angle);
    return give_node(call, build_select(graph, of, ratio, build_integer(graph, 1)));
}

static int run_isreal(call *call) {
    graph *graph = call->graph;
    int of;
    TRY(take_array(call, 0, &of));
    const operation comparison = (operation)call->function->choice;
    return give_node(call, build_binary(graph, comparison, build_unary(graph, OP_IMAG, of), build_integer(graph, 0)));
}

#define CLOSENESS "a, b, rtol=1e-05, atol=1e-08, equal_nan=False"
const function maths_functions[] = {
    {"clip", "a, a_min=None, a_max=None, *, min=None, max=None", run_clip, 0, true},
    {"round", "a, decimals=0", run_round, 0, true},
    {"around", "a, decimals=0", run_round, 0, false},
    {"nan_to_num", "x, copy=True, nan=0.0, posinf=None, neginf=None", run_nan_to_num, 0, false},
    {"isclose", CLOSENESS, run_isclose, EACH, false},
    {"allclose", CLOSENESS, run_isclose, ALL, false},
    {"divmod", "x1, x2", run_divmod, 0, false},
    {"modf", "x", run_modf, 0, false},
    {"angle", "z, deg=False", run_angle, 0, false},
    {"sinc", "x", run_sinc, 0, false},
    {"isreal", "x", run_isreal, OP_EQUAL, false},
    {"iscomplex", "x", run_isreal, OP_NOT_EQUAL, false},
    {0}};
