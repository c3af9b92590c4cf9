#include "dialect/skim.h"

#include <stdlib.h>

bool skim_deeper(skimmer *s) {
    s->is_too_deep |= s->depth >= 4 * C_NESTING;
    s->depth += !s->is_too_deep;
    return !s->is_too_deep;
}

int skim_find_symbol(const skimmer *s, const token *name) {
    for (int k = s->visible_count - 1; k >= 0; k--)
        if (tokens_equal(&s->unit->symbols[s->visible[k]].name, name)) return s->visible[k];
    return NONE;
}

int skim_find_tag(const skimmer *s, const token *name) {
    for (int k = s->tag_count - 1; k >= 0; k--)
        if (tokens_equal(&s->tokens[s->unit->records[s->tags[k]].tag], name)) return s->tags[k];
    return NONE;
}

/* The end of the operand of a sizeof or typeof. */
static int end_of_operand(const token *tokens, int at, int end) {
    while (at < end && (token_is_any(&tokens[at], "* & - + ! ~") || tokens[at].kind == TOKEN_SIZEOF)) at++;
    if (at < end) at = tokens[at].match + 1;
    while (at < end && token_is_any(&tokens[at], "[ ( . ->"))
        at = tokens[at].match == at ? at + 2 : tokens[at].match + 1;
    return at < end ? at : end;
}

/* Reads a cast, or the type of a compound literal, and returns where it ends. */
static int skim_type_name(skimmer *s, int open) {
    token *tokens = s->tokens;
    const int close = tokens[open].match;
    if (skim_declaration(s, open + 1, close, IN_TYPE_NAME) != close) tokens[open].refusal = "this form of type";
    tokens[open].declarator = tokens[open + 1].declarator;
    tokens[open + 1].declarator = NONE;
    return close + 1;
}

/* The last statement's value is used, so it does not count as one of STATEMENT_EXPRESSION. */
static int skim_statement_expression(skimmer *s, int open) {
    const int close = s->tokens[open].match, record = s->record;
    if (s->statement == NONE || s->tokens[open + 1].match != close - 1) {
        s->tokens[open].refusal = "a statement expression here";
        return close + 1;
    }
    s->record = NONE;
    skim_statement(s, open + 1, close);
    s->record = record;
    const int index = s->tokens[close - 2].statement;
    statement *last = index == NONE ? NULL : &s->unit->statements[index];
    if (!last || last->kind != STATEMENT_EXPRESSION || token_is(&s->tokens[last->first], ";")) return close + 1;
    const statement *holder = &s->unit->statements[last->parent];
    if (s->tokens[holder->first].role == ROLE_LABEL)
        s->tokens[open].refusal = "a statement expression whose last statement has a label";
    if (holder->first == open + 1) last->kind = STATEMENT_OTHER, last->gives_value = true;
    return close + 1;
}

void skim_expression(skimmer *s, int first, int end) {
    token *tokens = s->tokens;
    for (int at = first; at < end;) {
        token *own = &tokens[at];
        if (own->kind == TOKEN_SIZEOF || own->kind == TOKEN_TYPEOF)
            for (int k = at + 1, stop = end_of_operand(tokens, k, end); k < stop && !own->is_unevaluated; k++)
                tokens[k].is_unevaluated = true;
        if (token_is(own, "(") && token_is(own + 1, "{") && own->match < end) {
            at = skim_statement_expression(s, at);
            continue;
        }
        if (token_is(own, "(") && own->match < end && !token_is(own + 1, "__extension__") &&
            skim_sees_declaration(s, at + 1)) {
            at = skim_type_name(s, at);
            continue;
        }
        if (s->unit->is_cplusplus && token_is(own, "std") && token_is(own + 1, "::")) {
            own->resume = at + 2;
            at += 3;
            continue;
        }
        if (own->kind == TOKEN_NAME && at > 0 && token_is_any(own - 1, ". ->"))
            own->role = ROLE_MEMBER;
        else if (own->kind == TOKEN_NAME)
            own->symbol = skim_find_symbol(s, own);
        at++;
    }
}

/* Reads up to one of the marks, and returns what follows it. */
static int skim_through(skimmer *s, int at, int limit, const char *marks) {
    const int stop = tokens_find(s->tokens, at, limit, marks);
    skim_expression(s, at, stop);
    return stop < limit ? stop + 1 : limit;
}

static int skim_head(skimmer *s, int open, int limit) {
    if (open >= limit || !token_is(&s->tokens[open], "(")) return open;
    const int close = s->tokens[open].match;
    int at = open + 1;
    if (token_is(&s->tokens[open - 1], "for") && skim_sees_declaration(s, at))
        at = skim_declaration(s, at, close, IN_BLOCK);
    skim_expression(s, at, close);
    return close + 1;
}

static int skim_control(skimmer *s, statement *own, int at, int limit) {
    token *keyword = &s->tokens[at];
    if (token_is_any(keyword, "if for while switch")) {
        own->kind = token_is(keyword, "if")       ? STATEMENT_IF
                    : token_is(keyword, "switch") ? STATEMENT_SWITCH
                                                  : STATEMENT_LOOP;
        at = skim_statement(s, skim_head(s, at + 1, limit), limit);
        own->has_else = own->kind == STATEMENT_IF && at < limit && token_is(&s->tokens[at], "else");
        return own->has_else ? skim_statement(s, at + 1, limit) : at;
    }
    if (token_is(keyword, "do")) {
        own->kind = STATEMENT_LOOP;
        return skim_through(s, skim_statement(s, at + 1, limit), limit, ";");
    }
    if (token_is_any(keyword, "case default")) return skim_statement(s, skim_through(s, at + 1, limit, ":"), limit);
    if (token_is(keyword, "goto")) keyword[1].role = ROLE_LABEL;
    return skim_through(s, at + 1 + token_is(keyword, "goto"), limit, ";");
}

static int skim_any(skimmer *s, statement *own, int at, int limit) {
    token *first = &s->tokens[at];
    if (first->kind == TOKEN_NAME && token_is(first + 1, ":")) {
        first->role = ROLE_LABEL;
        return skim_statement(s, at + 2, limit);
    }
    if (!token_is(first, "{") && first->kind != TOKEN_CONTROL) {
        if (skim_sees_declaration(s, at)) return skim_declaration(s, at, limit, IN_BLOCK);
        own->kind = STATEMENT_EXPRESSION;
        return skim_through(s, at, limit, ";");
    }
    const scope outside = scope_open(s);
    if (first->kind == TOKEN_CONTROL) {
        at = skim_control(s, own, at, limit);
    } else {
        own->kind = STATEMENT_BLOCK;
        for (at++; at < first->match;) at = skim_statement(s, at, first->match);
        at = first->match + 1;
    }
    scope_close(s, outside);
    return at;
}

int skim_statement(skimmer *s, int at, int limit) {
    if (at >= limit || !skim_deeper(s)) return limit;
    const int index = s->unit->statement_count++, outermost = s->outermost;
    statement *own = &s->unit->statements[index];
    *own = (statement){STATEMENT_OTHER, .first = at, .parent = s->statement};
    s->statement = index;
    s->outermost = NONE;
    const int end = skim_any(s, own, at, limit);
    own->end = end < limit ? end : limit;
    for (int k = at; k < own->end; k++) {
        const int inner = s->tokens[k].statement;
        if (inner == NONE)
            s->tokens[k].statement = index;
        else
            k = s->unit->statements[inner].end - 1;
    }
    s->statement = own->parent;
    s->outermost = outermost;
    s->depth--;
    return own->end;
}

int skim(unit *unit) {
    const int given = unit->symbol_count;
    int *room = calloc(2 * ((size_t)unit->token_count + (size_t)given), sizeof *room);
    if (!room) return fail_host_memory();
    skimmer s = {unit,
                 unit->tokens,
                 .visible = room,
                 .tags = room + unit->token_count + given,
                 .statement = NONE,
                 .function = NONE,
                 .outermost = NONE,
                 .record = NONE};
    for (int at = 0; at < unit->block;) {
        if (skim_sees_declaration(&s, at)) {
            at = skim_declaration(&s, at, unit->block, AT_FILE_SCOPE);
        } else {
            if (token_is(&s.tokens[at], ";")) s.tokens[at].resume = at + 1;
            at = skim_through(&s, at, unit->block, ";");
        }
    }
    for (int k = 0; k < given; k++) s.visible[s.visible_count++] = k;
    skim_statement(&s, unit->block, unit->token_count - 1);
    free(room);
    return s.is_too_deep
               ? fail(SHOAL_ERROR_LIMIT, "statements nest more than %d deep: move some into a function", 4 * C_NESTING)
               : 0;
}
