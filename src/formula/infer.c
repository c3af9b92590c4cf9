#include "formula/infer.h"

#include "formula/build.h"
#include "formula/run.h"
#include "formula/weak.h"

/* A weak number raises only the kind of an array's type, and integers of either sign are one kind to it. */
static shoal_type meet_weak(shoal_type strong, shoal_type weak) {
    if (type_is_integer(weak)) return strong == SHOAL_BOOL ? SHOAL_INT64 : strong;
    if (types[weak].kind <= types[strong].kind) return strong;
    return strong == SHOAL_FLOAT32 ? SHOAL_COMPLEX64 : weak;
}

shoal_type infer_common_type(const node *a, const node *b) {
    if (a->is_weak == b->is_weak) return type_promote(a->type, b->type);
    return a->is_weak ? meet_weak(b->type, a->type) : meet_weak(a->type, b->type);
}

/* The highest kind comes first, as int16, uint16 and float32 together need only float32. */
shoal_type infer_array_type(const graph *graph, const int *nodes, int count) {
    shoal_type type = SHOAL_BOOL;
    for (kind kind = KIND_COMPLEX; kind > KIND_BOOL; kind--)
        for (int k = 0; k < count; k++)
            if (nodes[k] != NO_NODE && types[type_of(graph, nodes[k])].kind == kind)
                type = type_promote(type, type_of(graph, nodes[k]));
    return type;
}

int infer_shape(shape *so_far, const shape *next) {
    if (shape_broadcast(so_far, next, so_far)) return 0;
    return fail(SHOAL_ERROR_SHAPE,
                "the shapes %s and %s do not broadcast: from the last axis back, extents must be equal or 1 "
                "(keepdims=True keeps a reduced axis as 1)",
                describe_shape(so_far).string, describe_shape(next).string);
}

static shoal_type as_real(shoal_type type) { return type_promote(type, SHOAL_FLOAT32); }

/* Where NumPy would work in float16, float32 stands in. */
static shoal_type working_type(operation operation, const node *a, const node *b) {
    const shoal_type common = infer_common_type(a, b);
    switch (operations[operation].rule) {
    case BOOL_AS_INT8: return common == SHOAL_BOOL ? SHOAL_INT8 : common;
    case INTEGERS_AS_FLOAT64: return types[common].kind < KIND_REAL ? SHOAL_FLOAT64 : common;
    case INTEGERS_AS_REAL:
        return a->is_weak || b->is_weak ? as_real(common) : type_promote(as_real(a->type), as_real(b->type));
    case ALL_AS_DOUBLE: return type_promote(common, SHOAL_FLOAT64);
    case ALL_AS_BOOL: return SHOAL_BOOL;
    case SCALES_FIRST:
        return as_real(a->is_weak && type_is_integer(a->type) && type_is_integer(b->type) ? SHOAL_BOOL : a->type);
    default: return common;
    }
}

static shoal_type result_type(operation operation, shoal_type working) {
    switch (operations[operation].rule) {
    case COMPARES:
    case GIVES_BOOL: return SHOAL_BOOL;
    case GIVES_UINT8: return SHOAL_UINT8;
    case GIVES_REAL: return type_of_parts(working);
    default: return working;
    }
}

/* Gives a number the type that NumPy gives it alone. */
static int make_strong(graph *graph, int *index) {
    return graph->nodes[*index].is_weak ? graph_cast(graph, *index, graph->nodes[*index].type, index) : 0;
}

/* Adds the operation in the given type. */
static int apply(graph *graph, operation operation, shoal_type type, int a, int b, int *index) {
    const operation_facts *facts = &operations[operation];
    if (!facts->code[types[type].kind])
        return fail(SHOAL_ERROR_TYPE, "%s does not apply to %s%s", facts->name, types[type].name,
                    type == SHOAL_BOOL ? ": use ^ or ~ for logic, or multiply by 1 to get integers" : "");
    node added = {operation, result_type(operation, type), graph->nodes[a].shape, .arguments = {NO_NODE, NO_NODE}};
    if (b != NO_NODE) TRY(infer_shape(&added.shape, &graph->nodes[b].shape));
    TRY(shape_check_size(&added.shape));
    TRY(graph_cast(graph, a, type, &added.arguments[0]));
    if (b != NO_NODE) TRY(graph_cast(graph, b, type, &added.arguments[1]));
    return graph_add(graph, &added, index);
}

/* Python works out numbers before NumPy sees them. The node keeps its operation as well, where the device would get
   the same answer, so that a formula of numbers alone still runs on the device. */
static int apply_to_numbers(graph *graph, operation operation, int a, int b, int *index) {
    const node *second = &graph->nodes[b == NO_NODE ? a : b];
    const shoal_type type = working_type(operation, &graph->nodes[a], second);
    shoal_value value;
    TRY(weak_apply(operation, graph->nodes[a].value, second->value, &value));
    if (value.kind == SHOAL_VALUE_ARRAY) return apply(graph, operation, type, a, b, index);
    TRY(graph_add_value(graph, "", value, index));
    const bool is_exact =
        operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_MULTIPLY || operation == OP_DIVIDE;
    if (!is_exact || graph->nodes[*index].type != type || type == SHOAL_COMPLEX128) return 0;
    value = graph->nodes[*index].value;
    TRY(apply(graph, operation, type, a, b, index));
    graph->nodes[*index].is_weak = true;
    graph->nodes[*index].value = value;
    return 0;
}

/* An integer array against a Python integer outside its type's range: the answer is the same for every element. */
static int compare_with_outlier(graph *graph, operation comparison, int array, int number, bool number_is_first,
                                int *index) {
    const int order = (value_real(graph->nodes[number].value) < 0) == number_is_first ? -1 : 1;
    const operation always = comparison_holds(comparison, order) ? OP_EQUAL : OP_NOT_EQUAL;
    return apply(graph, always, graph->nodes[array].type, array, array, index);
}

/* A signed integer against a uint64 compares exactly, though their common type is float64. */
static int compare_across_signs(graph *graph, operation comparison, int a, int b, int *index) {
    const bool signed_is_first = types[graph->nodes[a].type].kind == KIND_SIGNED;
    const int with_sign = signed_is_first ? a : b;
    const bool holds_if_negative = comparison_holds(comparison, signed_is_first ? -1 : 1);
    int zero, sign, as_unsigned;
    TRY(graph_add_value(graph, "", shoal_value_signed(0), &zero));
    TRY(apply(graph, holds_if_negative ? OP_LESS : OP_GREATER_EQUAL, graph->nodes[with_sign].type, with_sign, zero,
              &sign));
    TRY(apply(graph, comparison, SHOAL_UINT64, a, b, &as_unsigned));
    return apply(graph, holds_if_negative ? OP_OR : OP_AND, SHOAL_BOOL, sign, as_unsigned, index);
}

static int compare(graph *graph, operation comparison, shoal_type type, int a, int b, int *index) {
    const node *first = &graph->nodes[a], *second = &graph->nodes[b];
    if (type_is_integer(first->type) && type_is_integer(second->type)) {
        if (first->is_weak && !value_fits(first->value, type))
            return compare_with_outlier(graph, comparison, b, a, true, index);
        if (second->is_weak && !value_fits(second->value, type))
            return compare_with_outlier(graph, comparison, a, b, false, index);
        if (type == SHOAL_FLOAT64) return compare_across_signs(graph, comparison, a, b, index);
    }
    return apply(graph, comparison, type, a, b, index);
}

/* NumPy has exact forms for a few exponents, and refuses negative powers of integers. Cubes and fourth powers
   multiply too, which is far quicker than pow and well within its error. */
static int raise_to(graph *graph, shoal_type type, int base, int exponent, int *index) {
    const node given = graph->nodes[exponent];
    if (given.is_weak && given.value.kind != SHOAL_VALUE_COMPLEX) {
        const double number = value_real(given.value);
        if (number == 2) return apply(graph, OP_SQUARE, type, base, NO_NODE, index);
        if (number == 3 || number == 4) {
            TRY(apply(graph, OP_SQUARE, type, base, NO_NODE, index));
            return apply(graph, OP_MULTIPLY, type, number == 3 ? base : *index, *index, index);
        }
        if (number == 0.5) return apply(graph, OP_SQRT, type, base, NO_NODE, index);
        if (number < 0 && type_is_integer(type)) return fail_negative_power();
        if (number == -1) return apply(graph, OP_RECIPROCAL, type, base, NO_NODE, index);
    }
    TRY(apply(graph, OP_POWER, type, base, exponent, index));
    if (given.is_weak || !type_is_integer(type) || types[given.type].kind != KIND_SIGNED ||
        !shape_count(&graph->nodes[*index].shape))
        return 0;
    const int lowest =
        given.shape.rank ? build_reduce(graph, REDUCE_MIN, exponent, all_axes(&given.shape), false) : exponent;
    TRY_NODE(lowest);
    shoal_value value;
    TRY(run_value(graph, lowest, &value));
    return value.as.integer < 0 ? fail_negative_power() : 0;
}

/* The operation as NumPy's function of that name does it. */
static int apply_function(graph *graph, operation operation, int a, int b, int *index) {
    const type_rule rule = operations[operation].rule;
    if (rule == ALL_AS_BOOL) {
        TRY(make_strong(graph, &a));
        if (b != NO_NODE) TRY(make_strong(graph, &b));
    } else if (b == NO_NODE) {
        TRY(make_strong(graph, &a));
    } else if (graph->nodes[a].is_weak && graph->nodes[b].is_weak) {
        TRY(make_strong(graph, types[graph->nodes[a].type].kind < types[graph->nodes[b].type].kind ? &b : &a));
    }
    const node *second = &graph->nodes[b == NO_NODE ? a : b];
    const shoal_type type = working_type(operation, &graph->nodes[a], second);
    if (rule == SCALES_FIRST && type_promote(second->type, SHOAL_INT64) != SHOAL_INT64)
        return fail(SHOAL_ERROR_TYPE, "the exponent of %s cannot be %s: convert it with astype(int64)",
                    operations[operation].name, types[second->type].name);
    if (rule == COMPARES) return compare(graph, operation, type, a, b, index);
    if (operation == OP_POWER) return raise_to(graph, type, a, b, index);
    if (type_is_integer(type) && second->is_weak && value_real(second->value) > 0) {
        if (operation == OP_FLOOR_DIVIDE) operation = OP_FLOOR_DIVIDE_BY_NUMBER;
        if (operation == OP_REMAINDER) operation = OP_REMAINDER_BY_NUMBER;
    }
    return apply(graph, operation, type, a, b, index);
}

int infer_operation(graph *graph, operation operation, int a, int b, int *index) {
    const node *first = &graph->nodes[a], *second = b == NO_NODE ? first : &graph->nodes[b];
    if (first->is_weak && second->is_weak && weak_knows(operation))
        return apply_to_numbers(graph, operation, a, b, index);

    /* The operator squares where the function would widen a bool to the exponent's type. */
    if (operation == OP_POWER && second->is_weak && type_is_integer(second->type) && value_real(second->value) == 2)
        return apply_function(graph, OP_SQUARE, a, NO_NODE, index);
    return apply_function(graph, operation, a, b, index);
}

int infer_function(graph *graph, operation operation, int a, int b, int *index) {
    const bool keeps_numbers = operation == OP_ABSOLUTE || operation == OP_REAL || operation == OP_IMAG;
    return (keeps_numbers ? infer_operation : apply_function)(graph, operation, a, b, index);
}
