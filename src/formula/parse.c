#include "formula/parse.h"

#include <math.h>
#include <string.h>

#include "formula/infer.h"
#include "formula/scan.h"

enum { NESTING = 200, VARIABLES = 256 };

typedef struct variable {
    const char *name;
    int length, node;
} variable;

typedef struct parser {
    scanner scanner;
    graph *graph;
    const shoal_binding *bindings;
    int binding_count, variable_count, depth;
    variable *variables;
} parser;

/* Python's order, loosest first. */
enum { COMPARISON = 1, BIT_OR, BIT_XOR, BIT_AND, SUM, PRODUCT, PREFIX, POWER };

typedef struct symbol {
    const char *spelling;
    operation operation;
    int level;
} symbol;

static const symbol INFIX[] = {{"+", OP_ADD, SUM},
                               {"-", OP_SUBTRACT, SUM},
                               {"*", OP_MULTIPLY, PRODUCT},
                               {"/", OP_DIVIDE, PRODUCT},
                               {"//", OP_FLOOR_DIVIDE, PRODUCT},
                               {"%", OP_REMAINDER, PRODUCT},
                               {"**", OP_POWER, POWER},
                               {"<", OP_LESS, COMPARISON},
                               {"<=", OP_LESS_EQUAL, COMPARISON},
                               {">", OP_GREATER, COMPARISON},
                               {">=", OP_GREATER_EQUAL, COMPARISON},
                               {"==", OP_EQUAL, COMPARISON},
                               {"!=", OP_NOT_EQUAL, COMPARISON},
                               {"&", OP_AND, BIT_AND},
                               {"|", OP_OR, BIT_OR},
                               {"^", OP_XOR, BIT_XOR},
                               {0}};
static const symbol PREFIXES[] = {
    {"-", OP_NEGATIVE, PREFIX}, {"+", OP_POSITIVE, PREFIX}, {"~", OP_INVERT, PREFIX}, {0}};

static const struct {
    const char *name;
    shoal_value value;
} CONSTANTS[] = {{"True", {SHOAL_VALUE_BOOL, {.integer = 1}}},       {"False", {SHOAL_VALUE_BOOL, {.integer = 0}}},
                 {"pi", {SHOAL_VALUE_REAL, {.parts = {M_PI}}}},      {"e", {SHOAL_VALUE_REAL, {.parts = {M_E}}}},
                 {"inf", {SHOAL_VALUE_REAL, {.parts = {INFINITY}}}}, {"nan", {SHOAL_VALUE_REAL, {.parts = {NAN}}}}};

static int parse_expression(parser *parser, int level, int *node);

static bool sees(const parser *parser, const char *spelling) { return word_is(&parser->scanner.word, spelling); }
static int advance(parser *parser) { return scan_next(&parser->scanner); }
static int point(const parser *parser, const word *at, int status) {
    if (status) scan_point(&parser->scanner, at->start, status);
    return status;
}

static int fail_expecting(const parser *parser, const char *wanted) {
    const word *found = &parser->scanner.word;
    const bool is_logic =
        sees(parser, "and") || sees(parser, "or") || sees(parser, "&&") || sees(parser, "||") || sees(parser, "!");
    if (found->kind == WORD_END || found->kind == WORD_NEW_LINE)
        error_record(SHOAL_ERROR_SYNTAX, "expected %s, but the %s ends", wanted,
                     found->kind == WORD_END ? "formula" : "line");
    else
        error_record(SHOAL_ERROR_SYNTAX, "expected %s, not `%.*s`%s", wanted, found->length, found->start,
                     is_logic ? ": use &, | and ~ for logic, with each comparison in parentheses" : "");
    point(parser, found, SHOAL_ERROR_SYNTAX);
    return SHOAL_ERROR_SYNTAX;
}

static int expect(parser *parser, const char *spelling, const char *description) {
    return sees(parser, spelling) ? advance(parser) : fail_expecting(parser, description);
}

static const symbol *find_symbol(const parser *parser, const symbol *table) {
    for (; parser->scanner.word.kind == WORD_SYMBOL && table->spelling; table++)
        if (sees(parser, table->spelling)) return table;
    return NULL;
}

/* Reads an expression that must be a plain integer or truth value. */
static int parse_integer(parser *parser, const char *role, int64_t *value) {
    const word first = parser->scanner.word;
    int index;
    TRY(parse_expression(parser, COMPARISON, &index));
    const node *read = &parser->graph->nodes[index];
    *value = read->value.as.integer;
    if (read->is_weak && read->value.kind <= SHOAL_VALUE_SIGNED) return 0;
    return point(parser, &first, fail(SHOAL_ERROR_TYPE, "%s", role));
}

typedef struct reduce_options {
    int64_t axes[SHOAL_MAX_RANK + 1], keeps_axes;
    int axis_count;
    bool has_axes;
} reduce_options;

static int parse_axes(parser *parser, reduce_options *options) {
    const char *role = "an axis is an integer, a tuple of integers, or None";
    if (sees(parser, "None")) return advance(parser);
    options->has_axes = true;
    if (!sees(parser, "(")) return parse_integer(parser, role, &options->axes[options->axis_count++]);
    TRY(advance(parser));
    while (!sees(parser, ")") && options->axis_count < COUNT_OF(options->axes)) {
        TRY(parse_integer(parser, role, &options->axes[options->axis_count++]));
        if (!sees(parser, ")")) TRY(expect(parser, ",", "`,` or `)`"));
    }
    return expect(parser, ")", "`)`");
}

/* Reads the arguments after a reduction's operand, up to the closing parenthesis. */
static int parse_options(parser *parser, const word *name, reduce_options *options) {
    bool had_axis = false, had_keyword = false;
    while (!sees(parser, ")")) {
        const word first = parser->scanner.word;
        const bool is_keyword = scan_sees_assignment(&parser->scanner),
                   is_axis = is_keyword ? sees(parser, "axis") : !had_keyword;
        if (is_axis ? had_axis : !is_keyword || !sees(parser, "keepdims"))
            return point(parser, &first,
                         fail(SHOAL_ERROR_SYNTAX, "%.*s takes an array, then `axis` and `keepdims=` once each",
                              name->length, name->start));
        for (int skipped = 0; is_keyword && skipped < 2; skipped++) TRY(advance(parser));
        TRY(is_axis ? parse_axes(parser, options)
                    : parse_integer(parser, "keepdims is True or False", &options->keeps_axes));
        had_axis |= is_axis;
        had_keyword |= is_keyword;
        if (!sees(parser, ")")) TRY(expect(parser, ",", "`,` or `)`"));
    }
    return 0;
}

/* Reads a call from its parenthesis on. For a method, `*node` is the operand already. */
static int parse_call(parser *parser, const word *name, bool is_method, int *node) {
    reduction reduction = 0;
    while (reduction < REDUCTION_COUNT && !word_is(name, reductions[reduction].name)) reduction++;
    const bool is_absolute = !is_method && word_is(name, operations[OP_ABSOLUTE].name);
    if (reduction == REDUCTION_COUNT && !is_absolute)
        return point(parser, name,
                     fail(SHOAL_ERROR_SYNTAX, "unknown %s `%.*s`: there are sum, mean, min%s",
                          is_method ? "method" : "function", name->length, name->start,
                          is_method ? " and max" : ", max and abs"));
    TRY(expect(parser, "(", "`(`"));
    if (!is_method) {
        TRY(parse_expression(parser, COMPARISON, node));
        if (!sees(parser, ")")) TRY(expect(parser, ",", "`,` or `)`"));
    }
    reduce_options options = {.has_axes = false};
    if (!is_absolute) TRY(parse_options(parser, name, &options));
    TRY(expect(parser, ")", "`)`"));
    if (is_absolute) return point(parser, name, infer_operation(parser->graph, OP_ABSOLUTE, *node, NO_NODE, node));
    return point(parser, name,
                 graph_reduce(parser->graph, reduction, *node, options.has_axes ? options.axes : NULL,
                              options.axis_count, options.keeps_axes, node));
}

static variable *find_variable(const parser *parser, const word *name) {
    for (variable *known = parser->variables; known < parser->variables + parser->variable_count; known++)
        if (known->length == name->length && memcmp(known->name, name->start, (size_t)name->length) == 0) return known;
    return NULL;
}

static const shoal_binding *find_binding(const parser *parser, const word *name) {
    for (int k = 0; k < parser->binding_count; k++)
        if (word_is(name, parser->bindings[k].name)) return &parser->bindings[k];
    return NULL;
}

static int parse_name(parser *parser, int *node) {
    word name = parser->scanner.word;
    const variable *known = find_variable(parser, &name);
    const shoal_binding *bound = known ? NULL : find_binding(parser, &name);
    TRY(advance(parser));
    if (!known && !bound && (word_is(&name, "np") || word_is(&name, "numpy")) && sees(parser, ".")) {
        TRY(advance(parser));
        name = parser->scanner.word;
        TRY(name.kind == WORD_NAME ? advance(parser) : fail_expecting(parser, "a name"));
    }
    if (sees(parser, "(")) return parse_call(parser, &name, false, node);
    if (bound) return graph_add_value(parser->graph, bound->name, bound->value, node);
    if (known) {
        *node = known->node;
        return 0;
    }
    for (int k = 0; k < COUNT_OF(CONSTANTS); k++)
        if (word_is(&name, CONSTANTS[k].name)) return graph_add_value(parser->graph, "", CONSTANTS[k].value, node);
    return point(parser, &name,
                 fail(SHOAL_ERROR_ARGUMENT,
                      "`%.*s` is not bound: give an array or a number of that name after the formula", name.length,
                      name.start));
}

static int parse_operand(parser *parser, int *node) {
    *node = NO_NODE;
    const word first = parser->scanner.word;
    const symbol *prefix = find_symbol(parser, PREFIXES);
    if (prefix) {
        TRY(advance(parser));
        TRY(parse_expression(parser, PREFIX, node));
        return point(parser, &first, infer_operation(parser->graph, prefix->operation, *node, NO_NODE, node));
    }
    if (first.kind == WORD_NAME) {
        TRY(parse_name(parser, node));
    } else if (first.kind == WORD_NUMBER) {
        TRY(graph_add_value(parser->graph, "", first.number, node));
        TRY(advance(parser));
    } else {
        TRY(expect(parser, "(", "a name, a number or `(`"));
        TRY(parse_expression(parser, COMPARISON, node));
        TRY(expect(parser, ")", "an operator or `)`"));
    }
    while (sees(parser, ".")) {
        TRY(advance(parser));
        const word name = parser->scanner.word;
        TRY(name.kind == WORD_NAME ? advance(parser) : fail_expecting(parser, "a method's name"));
        TRY(parse_call(parser, &name, true, node));
    }
    return 0;
}

/* Reads operands joined by operators of at least this level. */
static int parse_expression(parser *parser, int level, int *node) {
    if (++parser->depth > NESTING)
        return point(parser, &parser->scanner.word,
                     fail(SHOAL_ERROR_LIMIT,
                          "the formula nests more than %d deep: name its parts, as in `m = mean(a); a - m`", NESTING));
    TRY(parse_operand(parser, node));
    bool has_compared = false;
    for (const symbol *infix; (infix = find_symbol(parser, INFIX)) && infix->level >= level;) {
        const word at = parser->scanner.word;
        if (infix->level == COMPARISON && has_compared)
            return point(
                parser, &at,
                fail(SHOAL_ERROR_SYNTAX,
                     "comparisons cannot be chained, and & binds tighter than they do: write (a < b) & (b < c)"));
        has_compared |= infix->level == COMPARISON;
        int right = NO_NODE;
        TRY(advance(parser));
        TRY(parse_expression(parser, infix->level == POWER ? PREFIX : infix->level + 1, &right));
        TRY(point(parser, &at, infer_operation(parser->graph, infix->operation, *node, right, node)));
    }
    parser->depth--;
    return 0;
}

static bool sees_separator(const parser *parser) {
    return parser->scanner.word.kind == WORD_NEW_LINE || sees(parser, ";");
}

static int skip_separators(parser *parser) {
    while (sees_separator(parser)) TRY(advance(parser));
    return 0;
}

static int parse_assignment(parser *parser) {
    const word name = parser->scanner.word;
    int node;
    TRY(advance(parser));
    TRY(advance(parser));
    TRY(parse_expression(parser, COMPARISON, &node));
    variable *known = find_variable(parser, &name);
    if (!known && parser->variable_count == VARIABLES)
        return point(parser, &name,
                     fail(SHOAL_ERROR_LIMIT, "a formula may define %d names at most: reuse some", VARIABLES));
    *(known ? known : &parser->variables[parser->variable_count++]) = (variable){name.start, name.length, node};
    return sees_separator(parser) ? skip_separators(parser)
                                  : fail_expecting(parser, "`;` and then the formula's result");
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

int parse_formula(graph *graph, const char *formula, int binding_count, const shoal_binding *bindings) {
    TRY(check_bindings(binding_count, bindings));
    variable variables[VARIABLES];
    parser parser = {.graph = graph, .bindings = bindings, .binding_count = binding_count, .variables = variables};
    TRY(scan_start(&parser.scanner, formula));
    TRY(skip_separators(&parser));
    while (scan_sees_assignment(&parser.scanner)) TRY(parse_assignment(&parser));
    for (;;) {
        if (graph->result_count == SHOAL_MAX_RESULTS)
            return point(&parser, &parser.scanner.word,
                         fail(SHOAL_ERROR_LIMIT, "a formula has %d results at most", SHOAL_MAX_RESULTS));
        TRY(parse_expression(&parser, COMPARISON, &graph->results[graph->result_count++]));
        if (!sees(&parser, ",")) break;
        TRY(advance(&parser));
    }
    const bool has_ended = sees_separator(&parser);
    TRY(skip_separators(&parser));
    return parser.scanner.word.kind == WORD_END
               ? 0
               : fail_expecting(&parser, has_ended ? "nothing after the result" : "an operator");
}
