#include "formula/apply.h"

#include <math.h>
#include <string.h>

#include "base/log.h"
#include "formula/infer.h"
#include "formula/name.h"
#include "formula/weak.h"

static void note_wrapping(const graph *graph, operation operation, int result, const word *at) {
    const node *own = &graph->nodes[result];
    const bool may_wrap = operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_MULTIPLY ||
                          operation == OP_POWER || operation == OP_SQUARE || operation == OP_LEFT_SHIFT;
    if (!may_wrap || !type_is_integer(own->type) || types[own->type].size == 8 || graph->is_dry || !log_is_on()) return;
    const bool is_signed = types[own->type].kind == KIND_SIGNED;
    const long long highest = (1LL << (8 * types[own->type].size - is_signed)) - 1;
    log_line(
        "note: `%.*s` works in %s here, and wraps outside %lld to %lld: to avoid that, convert an operand first with "
        "astype(int64) or astype(float)",
        at->length, at->start, types[own->type].name, is_signed ? -highest - 1 : 0, highest);
}

static int give(term *result, int node) {
    TRY_NODE(node);
    *result = term_of_node(node);
    return 0;
}

static bool is_array(const graph *graph, const term *of) {
    return of->kind == TERM_SELECTION || of->kind == TERM_LIST ||
           (of->kind == TERM_NODE && !graph->nodes[of->node].is_weak);
}

static int apply_operation(graph *graph, operation operation, const term *operands, bool is_named, const word *at,
                           term *result) {
    const int a = term_node(graph, &operands[0]);
    TRY_NODE(a);
    const int b = operations[operation].arity == 2 ? term_node(graph, &operands[1]) : NO_NODE;
    TRY_NODE(b);
    int index;
    TRY((is_named ? infer_function : infer_operation)(graph, operation, a, b, &index));
    note_wrapping(graph, operation, index, at);
    return give(result, index);
}

int apply_operator(graph *graph, operation operation, term *terms, const word *at) {
    const term *last = &terms[operations[operation].arity - 1];
    if (operation == OP_NEGATIVE && terms->kind == TERM_NUMBER) /* a list of numbers then needs no nodes */
        return weak_apply(operation, terms->number, terms->number, &terms->number);
    if ((terms->kind == TERM_TUPLE || last->kind == TERM_TUPLE) && !is_array(graph, terms) && !is_array(graph, last))
        return fail(SHOAL_ERROR_TYPE, "`%.*s` does not apply to a tuple: index it, or make it an array with array()",
                    at->length, at->start);
    return apply_operation(graph, operation, terms, false, at, terms);
}

static int call_named(graph *graph, const char *name, term *terms, int count, const char **fault) {
    term found;
    name_find("", &(word){.start = name, .length = (int)strlen(name)}, true, &found);
    if (found.kind != TERM_FUNCTION || !found.function) return fail(SHOAL_ERROR_SYNTAX, "unknown function `%s`", name);
    return call_function(graph, found.function, terms, count, terms, fault);
}

int apply_matmul(graph *graph, term *terms, const char **fault) { return call_named(graph, "matmul", terms, 2, fault); }

/* Python's int, float, complex and bool give weak numbers, where NumPy's types give arrays. */
static int convert(graph *graph, shoal_type type, const word *name, term *given) {
    const bool is_python =
        word_is(name, "int") || word_is(name, "float") || word_is(name, "complex") || word_is(name, "bool");
    bool is_scalar = false;
    shoal_value number;
    if (is_python) TRY(term_scalar(graph, given, &is_scalar, &number));
    if (!is_scalar)
        return give(given, term_is_sequence(given) ? term_list_node(graph, given, type)
                                                   : build_cast(graph, term_node(graph, given), type));
    const bool is_complex = number.kind == SHOAL_VALUE_COMPLEX;
    if (type == SHOAL_BOOL)
        number = shoal_value_bool(value_real(number) != 0 || (is_complex && number.as.parts[1] != 0));
    if (type == SHOAL_INT64 && number.kind == SHOAL_VALUE_REAL) number.as.parts[0] = trunc(number.as.parts[0]);
    if (type == SHOAL_INT64 && value_real(number) >= 0x1p63) type = SHOAL_UINT64;
    element stored;
    if (!value_store(number, type, &stored))
        return fail(SHOAL_ERROR_VALUE, "%s cannot be converted to %s", describe_value(number).string, types[type].name);
    *given = (term){TERM_NUMBER, .number = value_load(type, &stored)};
    return 0;
}

int apply_call(graph *graph, term *terms, int count, const word *at, const char **fault) {
    if (terms->kind == TERM_FUNCTION && terms->function)
        return call_function(graph, terms->function, terms + 1, count, terms, fault);
    if (terms->kind != TERM_FUNCTION && terms->kind != TERM_TYPE)
        return fail(SHOAL_ERROR_TYPE, "%s cannot be called: to multiply, write *", describe_term(graph, terms).string);
    const int arity = terms->kind == TERM_TYPE ? 1 : operations[terms->operation].arity;
    if (count != arity || terms[1].keyword || terms[count].keyword)
        return fail(SHOAL_ERROR_SYNTAX, "%.*s takes %s, without names", at->length, at->start,
                    arity == 1 ? "one argument" : "two arguments");
    if (terms->kind == TERM_FUNCTION) return apply_operation(graph, terms->operation, terms + 1, true, at, terms);
    TRY(convert(graph, terms->type, at, &terms[1]));
    terms[0] = terms[1];
    return 0;
}

int apply_attribute(graph *graph, term *terms, const word *name) {
    static const struct {
        const char *attribute, *function;
    } calls[] = {
        {"T", "transpose"}, {"mT", "matrix_transpose"}, {"shape", "shape"}, {"size", "size"}, {"ndim", "ndim"}};
    const char *fault;
    for (int k = 0; k < COUNT_OF(calls); k++)
        if (word_is(name, calls[k].attribute)) return call_named(graph, calls[k].function, terms, 1, &fault);
    if (word_is(name, "real") || word_is(name, "imag"))
        return apply_operation(graph, *name->start == 'r' ? OP_REAL : OP_IMAG, terms, true, name, terms);
    if (!word_is(name, "dtype")) {
        if (name_find_method(terms, name))
            return fail(SHOAL_ERROR_SYNTAX, "`%.*s` is a method: call it, as %.*s()", name->length, name->start,
                        name->length, name->start);
        return fail(SHOAL_ERROR_SYNTAX,
                    "unknown attribute `%.*s`: an array has T, mT, real, imag, shape, size, ndim and dtype",
                    name->length, name->start);
    }
    const int of = term_node(graph, terms);
    TRY_NODE(of);
    *terms = (term){TERM_TYPE, .type = type_of(graph, of)};
    return 0;
}
