/* The two kinds of expression that C++ lacks: compound literals and statement expressions. */
#include "dialect/translate.h"

static bool is_literal(const unit *unit, int at) {
    const token *open = &unit->tokens[at];
    return token_is(open, "(") && open->declarator != NONE && token_is(&unit->tokens[open->match + 1], "{");
}

static bool may_be_pointed_to(const translator *t, int at) {
    const unit *unit = t->unit;
    const int end = unit->tokens[unit->tokens[at].match + 1].match + 1;
    return !unit->tokens[at].is_unevaluated &&
           (unit_is_addressed(unit, at) || token_is_any(&unit->tokens[end], "= . ++ --") ||
            translate_is_array(t, unit->tokens[at].declarator));
}

/* A C++ temporary dies with its statement, where C's literal lives to the end of its block. So one that a pointer may
   outlive is copied into room that is declared before the statement. */
static bool needs_room(const translator *t, int at) {
    return t->device->dialect == DIALECT_CUDA && may_be_pointed_to(t, at);
}

/* At least as many elements as the braces give an array. */
static int64_t most_elements(const unit *unit, int open) {
    int64_t count = 0, index;
    for (int at = open + 1, close = unit->tokens[open].match; at < close; at = unit->tokens[at].match + 1) {
        const token *own = &unit->tokens[at];
        count += own->kind == TOKEN_STRING ? own->length : token_is(own, ",");
        if (token_is(own, "[") && token_is_any(own - 1, "{ ,") && unit_constant(unit, at + 1, own->match, &index) &&
            index > 0 && index <= INT32_MAX)
            count += index;
    }
    return count + 1;
}

/* The statement of a block that holds the token, or NONE. */
static int outer_statement(const unit *unit, int at) {
    int index = unit->tokens[at].statement;
    while (index != NONE && unit->statements[index].parent != NONE &&
           unit->statements[unit->statements[index].parent].kind != STATEMENT_BLOCK)
        index = unit->statements[index].parent;
    return index;
}

static void write_rooms(translator *t, int index) {
    const unit *unit = t->unit;
    for (int at = unit->statements[index].first; at < unit->statements[index].end; at++) {
        if (!is_literal(unit, at) || !needs_room(t, at) || outer_statement(unit, at) != index) continue;
        text_add(t->out, "room_for<");
        translate_type_name(t, unit->tokens[at].declarator);
        text_print(t->out, ", %lld> room%d;\n", (long long)most_elements(unit, unit->tokens[at].match + 1), at);
    }
}

void translate_before_statement(translator *t, int index) {
    const statement *own = &t->unit->statements[index];
    if (t->device->dialect != DIALECT_CUDA) return;
    if (own->parent != NONE && t->unit->statements[own->parent].kind == STATEMENT_BLOCK) write_rooms(t, index);
    if (own->gives_value) text_add(t->out, "return ");
}

int translate_compound_literal(translator *t, int at) {
    const unit *unit = t->unit;
    const int declarator = unit->tokens[at].declarator;
    const bool is_cuda = t->device->dialect == DIALECT_CUDA;
    if (t->device->dialect != DIALECT_CPU && may_be_pointed_to(t, at) && unit->tokens[at].statement == NONE)
        translate_refuse(t, "a card cannot keep a pointer to a compound literal in a table: declare a table for it");
    const bool needs_cast = t->device->dialect == DIALECT_OPENCL && may_be_pointed_to(t, at);
    if (needs_room(t, at))
        text_print(t->out, "kept(room%d, same<", at);
    else
        text_add(t->out, is_cuda ? "(same<" : needs_cast ? "PLAIN_LITERAL(" : "((");
    translate_type_name(t, declarator);
    text_add(t->out, is_cuda ? "> " : needs_cast ? ", " : ") ");
    const int end = translate_initialiser(t, unit->tokens[at].match + 1, declarator);
    text_add(t->out, ") ");
    return end;
}

static bool has_label(const unit *unit, int open, const token *name) {
    for (const token *own = &unit->tokens[open]; own < &unit->tokens[unit->tokens[open].match]; own++)
        if (own->role == ROLE_LABEL && !token_is(own - 1, "goto") && tokens_equal(own, name)) return true;
    return false;
}

/* Whether the token is a jump out of the brackets. */
static bool leaves(const unit *unit, int open, int at) {
    const token *keyword = &unit->tokens[at];
    if (token_is(keyword, "goto")) return !has_label(unit, open, keyword + 1);
    if (!token_is_any(keyword, "break continue")) return token_is(keyword, "return");
    for (int k = keyword->statement; k != NONE && unit->statements[k].first > open; k = unit->statements[k].parent)
        if (unit->statements[k].kind == STATEMENT_LOOP ||
            (unit->statements[k].kind == STATEMENT_SWITCH && token_is(keyword, "break")))
            return false;
    return true;
}

/* On CUDA it is a lambda, called at once. */
int translate_statement_expression(translator *t, int at) {
    const int close = t->unit->tokens[at].match;
    const bool is_cuda = t->device->dialect == DIALECT_CUDA;
    for (int k = at; k < close && is_cuda && !t->status; k++)
        if (leaves(t->unit, at, k))
            translate_refuse(t, "CUDA cannot leave a statement expression by `%.*s`: move the jump out of it",
                             t->unit->tokens[k].length, t->unit->tokens[k].start);
    text_add(t->out, is_cuda ? "([&] " : "(");
    translate_range(t, at + 1, close);
    text_add(t->out, is_cuda ? "()) " : ") ");
    return close + 1;
}
