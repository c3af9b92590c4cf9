#include "formula/parse.h"

#include <stdlib.h>
#include <string.h>

#include "algorithm/operation.h"

enum { NESTING = 200 };

typedef struct parser {
    scanner scanner;
    program *program;
    int depth;
} parser;

/* Python's order, loosest first. */
enum { COMPARISON = 1, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, PRODUCT, PREFIX, POWER };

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
                               {"@", OPERATION_COUNT, PRODUCT},
                               {"**", OP_POWER, POWER},
                               {"<<", OP_LEFT_SHIFT, SHIFT},
                               {">>", OP_RIGHT_SHIFT, SHIFT},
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

static int parse_expression(parser *parser, int level);

static bool sees(const parser *parser, const char *spelling) { return word_is(&parser->scanner.word, spelling); }
static int advance(parser *parser) { return scanner_next(&parser->scanner); }
static int point(const parser *parser, int status) {
    point_in_formula(parser->scanner.formula, parser->scanner.word.start, status);
    return status;
}

static int emit(parser *parser, action action, int count, const word *word) {
    program *program = parser->program;
    if (program->count == program->capacity) {
        instruction *grown = malloc(4 * sizeof *grown * (size_t)program->capacity);
        if (!grown) return fail_host_memory();
        memcpy(grown, program->instructions, sizeof *grown * (size_t)program->count);
        parse_finish(program);
        program->instructions = grown;
        program->capacity *= 4;
    }
    program->instructions[program->count++] = (instruction){action, count, sees(parser, "("), *word};
    return 0;
}

/* Python that a formula lacks, and what to write instead. */
static const char *advice(const parser *parser) {
    if (sees(parser, "and") || sees(parser, "or") || sees(parser, "not") || sees(parser, "&&") || sees(parser, "||") ||
        sees(parser, "!"))
        return ": use &, | and ~ for logic, with each comparison in parentheses";
    if (sees(parser, "if")) return ": use where(condition, x, y)";
    if (sees(parser, "for")) return ": a formula has no loops, so use arange and broadcasting";
    return sees(parser, "=") ? ": only a name can be assigned to, as in `x = x + 1` or `a = where(a < 0, 0, a)`" : "";
}

static int fail_expecting(const parser *parser, const char *wanted) {
    const word *found = &parser->scanner.word;
    if (found->kind == WORD_END || found->kind == WORD_NEW_LINE)
        return point(parser, fail(SHOAL_ERROR_SYNTAX, "expected %s, but the %s ends", wanted,
                                  found->kind == WORD_END ? "formula" : "line"));
    return point(parser, fail(SHOAL_ERROR_SYNTAX, "expected %s, not `%.*s`%s", wanted, found->length, found->start,
                              advice(parser)));
}

static int expect(parser *parser, const char *spelling, const char *description) {
    return sees(parser, spelling) ? advance(parser) : fail_expecting(parser, description);
}

static const symbol *find_symbol(const parser *parser, const symbol *table) {
    if (parser->scanner.word.kind != WORD_SYMBOL || sees(parser, ",") || sees(parser, ")")) return NULL;
    for (; table->spelling; table++)
        if (sees(parser, table->spelling)) return table;
    return NULL;
}

static bool sees_separator(const parser *parser) {
    return parser->scanner.word.kind == WORD_NEW_LINE || sees(parser, ";");
}

static bool sees_list_end(const parser *parser) {
    return sees(parser, ")") || sees(parser, "]") || sees_separator(parser) || parser->scanner.word.kind == WORD_END;
}

static int parse_value(parser *parser) { return parse_expression(parser, COMPARISON); }

static int parse_argument(parser *parser) {
    if (!scanner_sees_assignment(&parser->scanner, false)) return parse_value(parser);
    const word name = parser->scanner.word;
    TRY(advance(parser));
    TRY(advance(parser));
    TRY(parse_value(parser));
    return emit(parser, DO_KEYWORD, 0, &name);
}

/* An index, or a slice of up to three parts. */
static int parse_index(parser *parser) {
    const word first = parser->scanner.word;
    for (int part = 0; part < 3; part++) {
        if (part && sees(parser, ":")) TRY(advance(parser));
        const bool is_left_out = sees(parser, ":") || (part && (sees(parser, ",") || sees_list_end(parser)));
        TRY(is_left_out ? emit(parser, DO_NONE, 0, &parser->scanner.word) : parse_value(parser));
        if (!sees(parser, ":")) return part ? emit(parser, DO_SLICE, part + 1, &first) : 0;
    }
    return fail_expecting(parser, "`,` or `]`");
}

/* Reads one or more items with commas between, and perhaps one after. */
static int parse_items(parser *parser, int (*parse_item)(struct parser *), int *count, bool *has_comma) {
    for (*count = 1, *has_comma = false;; ++*count) {
        TRY(parse_item(parser));
        if (!sees(parser, ",")) return 0;
        *has_comma = true;
        TRY(advance(parser));
        if (sees_list_end(parser)) return 0;
    }
}

/* Reads one item, or a tuple of them. */
static int parse_tuple(parser *parser, int (*parse_item)(struct parser *)) {
    const word first = parser->scanner.word;
    int count;
    bool has_comma;
    TRY(parse_items(parser, parse_item, &count, &has_comma));
    return has_comma ? emit(parser, DO_TUPLE, count, &first) : 0;
}

/* Reads a list or a call's arguments, from the opening bracket on. */
static int parse_bracketed(parser *parser, action action, const word *at) {
    const char *closing = action == DO_LIST ? "]" : ")";
    int count = 0;
    bool has_comma;
    TRY(advance(parser));
    if (!sees(parser, closing))
        TRY(parse_items(parser, action == DO_LIST ? parse_value : parse_argument, &count, &has_comma));
    TRY(expect(parser, closing, action == DO_LIST ? "`,` or `]`" : "`,` or `)`"));
    return emit(parser, action, count, at);
}

static int parse_atom(parser *parser) {
    const word first = parser->scanner.word;
    if (sees(parser, "[")) return parse_bracketed(parser, DO_LIST, &first);
    if (sees(parser, "(")) {
        TRY(advance(parser));
        TRY(sees(parser, ")") ? emit(parser, DO_TUPLE, 0, &first) : parse_tuple(parser, parse_value));
        return expect(parser, ")", "an operator or `)`");
    }
    const bool is_word = first.kind == WORD_NAME || first.kind == WORD_NUMBER || first.kind == WORD_TEXT;
    if ((!is_word && !sees(parser, "...")) || sees(parser, "not"))
        return fail_expecting(parser, "a name, a number or `(`");
    TRY(advance(parser));
    return emit(parser,
                first.kind == WORD_NAME     ? DO_NAME
                : first.kind == WORD_NUMBER ? DO_NUMBER
                : is_word                   ? DO_TEXT
                                            : DO_ELLIPSIS,
                0, &first);
}

static int parse_operand(parser *parser) {
    word latest = parser->scanner.word;
    const symbol *prefix = find_symbol(parser, PREFIXES);
    if (prefix) {
        TRY(advance(parser));
        TRY(parse_expression(parser, PREFIX));
        return emit(parser, DO_PREFIX, (int)prefix->operation, &latest);
    }
    TRY(parse_atom(parser));
    for (;;) {
        if (sees(parser, "(")) {
            TRY(parse_bracketed(parser, DO_CALL, &latest));
        } else if (sees(parser, "[")) {
            latest = parser->scanner.word;
            TRY(advance(parser));
            TRY(parse_tuple(parser, parse_index));
            TRY(expect(parser, "]", "`,` or `]`"));
            TRY(emit(parser, DO_INDEX, 0, &latest));
        } else if (sees(parser, ".")) {
            TRY(advance(parser));
            latest = parser->scanner.word;
            TRY(latest.kind == WORD_NAME ? advance(parser) : fail_expecting(parser, "a name"));
            TRY(emit(parser, DO_ATTRIBUTE, 0, &latest));
        } else {
            return 0;
        }
    }
}

/* Reads operands joined by operators of at least this level. */
static int parse_expression(parser *parser, int level) {
    if (++parser->depth > NESTING)
        return point(parser,
                     fail(SHOAL_ERROR_LIMIT,
                          "the formula nests more than %d deep: name its parts, as in `m = mean(a); a - m`", NESTING));
    TRY(parse_operand(parser));
    bool has_compared = false;
    for (const symbol *infix; (infix = find_symbol(parser, INFIX)) && infix->level >= level;) {
        const word at = parser->scanner.word;
        if (infix->level == COMPARISON && has_compared)
            return point(
                parser,
                fail(SHOAL_ERROR_SYNTAX,
                     "comparisons cannot be chained, and & binds tighter than they do: write (a < b) & (b < c)"));
        has_compared |= infix->level == COMPARISON;
        TRY(advance(parser));
        TRY(parse_expression(parser, infix->level == POWER ? PREFIX : infix->level + 1));
        TRY(emit(parser, infix->operation == OPERATION_COUNT ? DO_MATMUL : DO_INFIX, (int)infix->operation, &at));
    }
    parser->depth--;
    return 0;
}

static int skip_separators(parser *parser) {
    while (sees_separator(parser)) TRY(advance(parser));
    return 0;
}

/* Reads the names before `=`, and counts them. With `assigns`, it emits an assignment to each. */
static int parse_targets(parser *parser, bool assigns, int *count, bool *has_comma) {
    for (*count = 0, *has_comma = false; !sees(parser, "="); ++*count) {
        if (parser->scanner.word.kind != WORD_NAME) return fail_expecting(parser, "a name");
        if (assigns) TRY(emit(parser, DO_ASSIGN, 0, &parser->scanner.word));
        TRY(advance(parser));
        *has_comma |= sees(parser, ",");
        if (!sees(parser, "=")) TRY(expect(parser, ",", "`,` or `=`"));
    }
    return advance(parser);
}

/* The names come first in the text, but last in the program. */
static int parse_assignment(parser *parser) {
    struct parser targets = *parser;
    int count;
    bool unpacks;
    TRY(parse_targets(parser, false, &count, &unpacks));
    TRY(parse_tuple(parser, parse_value));
    if (unpacks) TRY(emit(parser, DO_UNPACK, count, &targets.scanner.word));
    TRY(parse_targets(&targets, true, &count, &unpacks));
    return sees_separator(parser) ? skip_separators(parser)
                                  : fail_expecting(parser, "`;` and then the formula's result");
}

int parse_formula(const char *formula, program *program) {
    program->instructions = program->own;
    program->count = 0;
    program->capacity = COUNT_OF(program->own);
    parser parser = {.program = program};
    TRY(scanner_start(&parser.scanner, formula));
    TRY(skip_separators(&parser));
    for (;;) {
        while (scanner_sees_assignment(&parser.scanner, true)) TRY(parse_assignment(&parser));
        const word start = parser.scanner.word;
        TRY(parse_tuple(&parser, parse_value));
        const bool has_ended = sees_separator(&parser);
        TRY(skip_separators(&parser));
        if (parser.scanner.word.kind == WORD_END) return 0;
        if (!has_ended || program->instructions[program->count - 1].action != DO_CALL)
            return fail_expecting(&parser, has_ended ? "nothing after the result" : "an operator");
        TRY(emit(&parser, DO_DISCARD, 0, &start));
    }
}

void parse_finish(program *program) {
    if (program->instructions != program->own) free(program->instructions);
}
