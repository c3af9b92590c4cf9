#include "formula/interpret.h"

#include <string.h>

#include "formula/apply.h"
#include "formula/name.h"
#include "formula/parse.h"
#include "formula/run.h"

enum { VARIABLES = 256, SMALL_STACK = 8 };

typedef struct variable {
    const word *name;
    term term;
} variable;

typedef struct interpreter {
    graph *graph;
    const shoal_binding *bindings;
    int binding_count, variable_count;
    variable *variables;
    term *stack, *top; /* `top` is past the last */
    const char *fault;
} interpreter;

static variable *find_variable(const interpreter *own, const word *name) {
    for (int k = 0; k < own->variable_count; k++) {
        const word *known = own->variables[k].name;
        if (known->length == name->length && memcmp(known->start, name->start, (size_t)name->length) == 0)
            return &own->variables[k];
    }
    return NULL;
}

static const shoal_binding *find_binding(const interpreter *own, const word *name) {
    for (int k = 0; k < own->binding_count; k++)
        if (word_is(name, own->bindings[k].name)) return &own->bindings[k];
    return NULL;
}

static int look_up(const char *module, const instruction *step, term *found) {
    const word *name = &step->word;
    name_find(module, name, step->is_called, found);
    if (found->kind != TERM_ABSENT) return 0;
    if (step->is_called)
        return fail(SHOAL_ERROR_SYNTAX, "unknown function `%s%.*s`%s", module, name->length, name->start,
                    name_suggest(module, name).string);
    if (step->action == DO_ATTRIBUTE)
        return fail(SHOAL_ERROR_SYNTAX, "`%s%.*s` is no constant or type: if it is a function, call it", module,
                    name->length, name->start);
    static const struct {
        const char *in_c, *here;
    } spellings[] = {{"true", "True"}, {"false", "False"}, {"M_PI", "pi"}, {"INFINITY", "inf"}, {"NAN", "nan"}};
    for (int k = 0; k < COUNT_OF(spellings); k++)
        if (word_is(name, spellings[k].in_c))
            return fail(SHOAL_ERROR_ARGUMENT, "`%s` is not bound: a formula spells it `%s`", spellings[k].in_c,
                        spellings[k].here);
    return fail(SHOAL_ERROR_ARGUMENT, "`%.*s` is not bound: give an array or a number of that name after the formula",
                name->length, name->start);
}

/* A name that is called is never a variable's, so `max = max(a)` does not hide the function. */
static int load_name(interpreter *own, const instruction *step, term *found) {
    const variable *known = step->is_called ? NULL : find_variable(own, &step->word);
    const shoal_binding *bound = known || step->is_called ? NULL : find_binding(own, &step->word);
    if (!known && !bound) return look_up("", step, found);
    *found = known ? known->term : term_of_node(0);
    if (known) return 0;
    if (bound - own->bindings >= own->graph->input_count)
        return graph_add_value(own->graph, bound->name, bound->value, &found->node);
    found->node = own->graph->inputs[bound - own->bindings];
    return 0;
}

static int assign(interpreter *own, const word *name) {
    variable *known = find_variable(own, name);
    if (!known && (own->variable_count == VARIABLES || !own->variables))
        return fail(SHOAL_ERROR_LIMIT, "a formula may define %d names at most: reuse some", VARIABLES);
    *(known ? known : &own->variables[own->variable_count++]) = (variable){name, *--own->top};
    return 0;
}

/* A method goes under its array, which is then its first argument. */
static int load_attribute(interpreter *own, const instruction *step) {
    term *owner = own->top - 1;
    const word *name = &step->word;
    if (owner->kind == TERM_MODULE) return look_up(owner->text, step, owner);
    if (!step->is_called) return apply_attribute(own->graph, owner, name);
    const function *method = name_find_method(owner, name);
    if (!method) {
        term plain;
        name_find("", name, true, &plain);
        if (plain.kind == TERM_FUNCTION && owner->kind != TERM_GENERATOR)
            return fail(SHOAL_ERROR_SYNTAX, "unknown method `%.*s`: write %.*s(...)", name->length, name->start,
                        name->length, name->start);
        return fail(SHOAL_ERROR_SYNTAX, "unknown method `%.*s`%s", name->length, name->start,
                    name_suggest(owner->kind == TERM_GENERATOR ? "Generator." : NULL, name).string);
    }
    owner->owns_method = true;
    *own->top++ = *owner;
    *owner = (term){TERM_FUNCTION, .function = method};
    return 0;
}

static int unpack(interpreter *own, int count) {
    const term whole = *--own->top;
    if (!term_is_sequence(&whole))
        return fail(SHOAL_ERROR_TYPE, "several names take a tuple, not %s", describe_term(own->graph, &whole).string);
    if (whole.count != count)
        return fail(SHOAL_ERROR_TYPE, "there %s %d name%s for %d value%s", count == 1 ? "is" : "are", count,
                    count == 1 ? "" : "s", whole.count, whole.count == 1 ? "" : "s");
    while (count--) *own->top++ = whole.items[count];
    return 0;
}

/* Drops all but the lowest of the top `count` terms, and gives that one, whose place the result takes. */
static term *merge(interpreter *own, int count) {
    own->top -= count - 1;
    return own->top - 1;
}

static int evaluate(interpreter *own, const instruction *step) {
    graph *graph = own->graph;
    const word *at = &step->word;
    switch (step->action) {
    case DO_NUMBER: *own->top++ = (term){TERM_NUMBER, .number = at->number}; return 0;
    case DO_TEXT: *own->top++ = (term){TERM_TEXT, at->length - 2, .text = at->start + 1}; return 0;
    case DO_NONE: *own->top++ = (term){.kind = TERM_NONE}; return 0;
    case DO_ELLIPSIS: *own->top++ = (term){.kind = TERM_ELLIPSIS}; return 0;
    case DO_NAME: return load_name(own, step, own->top++);
    case DO_PREFIX: return apply_operator(graph, step->count, merge(own, 1), at);
    case DO_INFIX: return apply_operator(graph, step->count, merge(own, 2), at);
    case DO_MATMUL: return apply_matmul(graph, merge(own, 2), &own->fault);
    case DO_ATTRIBUTE: return load_attribute(own, step);
    case DO_INDEX: return apply_subscript(graph, merge(own, 2), &own->fault);
    case DO_CALL: {
        term *under = own->top - step->count - 1;
        const int count = step->count + under->owns_method;
        under->owns_method = false;
        return apply_call(graph, merge(own, count + 1), count, at, &own->fault);
    }
    default: {
        term *first = merge(own, step->count);
        return term_gather(graph,
                           step->action == DO_LIST    ? TERM_LIST
                           : step->action == DO_TUPLE ? TERM_TUPLE
                                                      : TERM_SLICE,
                           first, step->count, first);
    }
    }
}

/* Frees the arrays that algorithms have made, and that no term leads to any more. */
static void release(interpreter *own) {
    bool holds_arrays = false;
    for (int k = 0; k < own->graph->count; k++) holds_arrays |= own->graph->nodes[k].computed != NULL;
    if (!holds_arrays) return;
    for (const term *held = own->stack; held < own->top; held++) term_mark(own->graph, held);
    for (int k = 0; k < own->variable_count; k++) term_mark(own->graph, &own->variables[k].term);
    run_release(own->graph);
}

static int follow(interpreter *own, const instruction *step) {
    if (step->action == DO_ASSIGN) return assign(own, &step->word);
    if (step->action == DO_DISCARD)
        return (--own->top)->kind == TERM_NONE
                   ? 0
                   : fail(SHOAL_ERROR_SYNTAX, "the value of this statement is not used: assign it to a name");
    if (step->action == DO_UNPACK) return unpack(own, step->count);
    if (step->action == DO_KEYWORD) {
        own->top[-1].keyword = step->word.start;
        return 0;
    }
    TRY(evaluate(own, step));
    own->top[-1].keyword = NULL;
    own->top[-1].at = step->word.start;
    if (step->action == DO_CALL || step->action == DO_MATMUL) release(own);
    return 0;
}

static int add_results(graph *graph, const term *result) {
    for (int k = 0; result->kind == TERM_TUPLE && k < result->count; k++) TRY(add_results(graph, &result->items[k]));
    if (result->kind == TERM_TUPLE && result->count) return 0;
    if (graph->result_count == SHOAL_MAX_RESULTS)
        return fail(SHOAL_ERROR_LIMIT, "a formula has %d results at most", SHOAL_MAX_RESULTS);
    const int node = term_node(graph, result);
    TRY_NODE(node);
    graph->results[graph->result_count++] = node;
    return 0;
}

static int follow_all(interpreter *own, const char *formula, const program *program) {
    for (const instruction *step = program->instructions; step < program->instructions + program->count; step++) {
        own->fault = step->word.start;
        const int status = follow(own, step);
        if (status) return point_in_formula(formula, own->fault, status);
    }
    return point_in_formula(formula, own->fault, add_results(own->graph, own->stack));
}

/* No instruction leaves more than one term more, but for DO_UNPACK, which has an assignment for each. */
static int run_program(interpreter *own, const char *formula, const program *program) {
    term small[SMALL_STACK] = {{.kind = TERM_ABSENT}};
    int assignments = 0;
    for (const instruction *step = program->instructions; step < program->instructions + program->count; step++) {
        assignments += step->action == DO_ASSIGN;
        const shoal_binding *bound =
            step->action == DO_NAME && !own->graph->likely_device ? find_binding(own, &step->word) : NULL;
        if (bound && bound->value.kind == SHOAL_VALUE_ARRAY)
            own->graph->likely_device = array_device(bound->value.as.array);
    }
    own->top = own->stack =
        program->count <= SMALL_STACK ? small : graph_allocate(own->graph, (size_t)program->count * sizeof(term));
    if (assignments)
        own->variables =
            graph_allocate(own->graph, (size_t)(assignments < VARIABLES ? assignments : VARIABLES) * sizeof(variable));
    const int status =
        !own->stack || (assignments && !own->variables) ? SHOAL_ERROR_MEMORY : follow_all(own, formula, program);
    own->top = own->stack = NULL;
    return status;
}

static int check_bindings(int count, const shoal_binding *bindings) {
    if (count < 0 || (count && !bindings))
        return fail(SHOAL_ERROR_ARGUMENT, "the list of %d bindings is not valid", count);
    for (int k = 0; k < count; k++)
        if (bindings[k].value.kind == SHOAL_VALUE_ARRAY && !bindings[k].value.as.array) return error_for_null_array();
    for (int k = 0; k < count; k++) {
        const char *name = bindings[k].name ? bindings[k].name : "", *end = name;
        while (is_name_part(*end)) end++;
        if (*end || !is_name_start(*name))
            return fail(SHOAL_ERROR_ARGUMENT,
                        "`%s` is not a name, so a formula cannot refer to it: copy it to a variable", name);
        for (int earlier = 0; earlier < k; earlier++)
            if (strcmp(bindings[earlier].name, name) == 0)
                return fail(SHOAL_ERROR_ARGUMENT, "`%s` is bound twice", name);
    }
    return 0;
}

int interpret_formula(graph *graph, const char *formula, int binding_count, const shoal_binding *bindings) {
    TRY(check_bindings(binding_count, bindings));
    program program;
    interpreter own = {.graph = graph, .bindings = bindings, .binding_count = binding_count};
    int status = parse_formula(formula, &program);
    if (!status) status = run_program(&own, formula, &program);
    parse_finish(&program);
    return status;
}
