/* Whatever this file cannot follow, it leaves out. */
#include "loop/access.h"

#include <string.h>

#include "base/integer.h"
#include "loop/rules.h"

/* These bound the time that a very long body takes. */
enum { DEEPEST_TERM = 32, FURTHEST_TOKEN = 4096 };

typedef struct reader {
    const unit *unit;
    const token *tokens;
    const job *job;
    memory_access *access;
    bool has_unsigned; /* among what it has read */
} reader;

static bool add_step(reader *r, access_step_kind kind, int64_t operand) {
    if (r->access->step_count == MOST_STEPS || operand < INT32_MIN || operand > INT32_MAX) return false;
    r->access->steps[r->access->step_count++] = (access_step){kind, (int32_t)operand};
    return true;
}

/* Converts the last number to a declared type. One narrower than int could wrap within an array's extent. */
static bool add_conversion(reader *r, const declarator *own) {
    bool is_wide = false;
    for (const token *word = &r->tokens[own->specifiers.first]; word < &r->tokens[own->specifiers.end]; word++) {
        if (token_is_any(word, "size_t ssize_t ptrdiff_t int64_t uint64_t"))
            is_wide = true;
        else if (!token_is_any(word, "const register signed unsigned int long int32_t uint32_t"))
            return false;
        r->has_unsigned |= token_is_any(word, "unsigned size_t uint32_t uint64_t");
    }
    return !own->is_pointer && !own->dimensions && (is_wide || add_step(r, STEP_NARROW, 0));
}

/* The `;` that ends a for loop's condition. */
static int end_of_condition(const token *tokens, const statement *loop) {
    const int close = tokens[loop->first + 1].match;
    return tokens_find(tokens, tokens_find(tokens, loop->first + 2, close, ";") + 1, close, ";");
}

/* Whether the token at `at` is in the last part of the head of a for loop that holds `use`, and so runs after it. */
static bool comes_after_first_pass(const reader *r, int at, int use) {
    const statement *own = &r->unit->statements[r->tokens[at].statement];
    return token_is(&r->tokens[own->first], "for") && use < own->end && at > end_of_condition(r->tokens, own);
}

static bool is_changed(const reader *r, int at) {
    int before = at - 1, after = at + 1;
    unit_skip_parentheses(r->unit, &before, &after);
    return token_is_any(&r->tokens[after], ASSIGNMENTS) || token_is_any(&r->tokens[before], "++ --") ||
           unit_is_addressed(r->unit, at);
}

static bool read_sum(reader *r, int first, int end, int depth);

/* A variable stands for its initialiser until it is changed. */
static bool read_variable(reader *r, int use, int depth) {
    const int index = r->tokens[use].symbol;
    if (r->unit->symbols[index].kind != SYMBOL_VARIABLE && r->unit->symbols[index].kind != SYMBOL_TABLE) return false;
    const declarator *own = &r->unit->declarators[r->unit->symbols[index].declarator];
    if (own->stop == own->end || own->stop > use) return false;
    for (int at = own->stop; at < use; at++)
        if (r->tokens[at].symbol == index && is_changed(r, at) && !comes_after_first_pass(r, at, use)) return false;
    return read_sum(r, own->end + 1, own->stop, depth) && add_conversion(r, own);
}

static bool read_clause(reader *r, int at, int end, int depth) {
    const int index = r->tokens[at].symbol;
    const shoal_clause *clause = r->job->clauses[index];
    if (!type_is_integer(clause->type)) return false;
    r->has_unsigned |= types[clause->type].kind == KIND_UNSIGNED && types[clause->type].size >= 4;
    if (end > at + 1)
        return clause->kind == SHOAL_CLAUSE_IN && clause->rank == 1 && token_is(&r->tokens[at + 1], "[") &&
               r->tokens[at + 1].match == end - 1 && read_sum(r, at + 2, end - 1, depth) &&
               add_step(r, STEP_ELEMENT, index);
    for (int k = 0; k < r->job->range_count; k++)
        if (r->job->ranges[k] == clause) return add_step(r, STEP_INDEX, k);
    return clause->kind == SHOAL_CLAUSE_VAL && add_step(r, STEP_VALUE, index);
}

static bool read_factor(reader *r, int first, int end, int depth) {
    const token *own = &r->tokens[first];
    int64_t number;
    if (first >= end || ++depth > DEEPEST_TERM) return false;
    if (token_is(own, "-"))
        return add_step(r, STEP_NUMBER, 0) && read_factor(r, first + 1, end, depth) && add_step(r, STEP_SUBTRACT, 0);
    if (token_is(own, "(") && own->declarator != NONE)
        return read_factor(r, own->match + 1, end, depth) && add_conversion(r, &r->unit->declarators[own->declarator]);
    if (token_is(own, "(")) return own->match == end - 1 && read_sum(r, first + 1, end - 1, depth);
    if (own->symbol != NONE && own->symbol < r->job->clause_count) return read_clause(r, first, end, depth);
    if (own->symbol != NONE && r->unit->symbols[own->symbol].kind != SYMBOL_CONSTANT)
        return end == first + 1 && read_variable(r, first, depth);
    r->has_unsigned |= own->kind == TOKEN_NUMBER && strcspn(own->start, "uU") < (size_t)own->length;
    return unit_constant(r->unit, first, end, &number) && add_step(r, STEP_NUMBER, number);
}

static bool read_product(reader *r, int first, int end, int depth) {
    for (int at = first, stop; at <= end; at = stop + 1) {
        stop = tokens_find(r->tokens, at, end, "*");
        if (!read_factor(r, at, stop, depth) || (at > first && !add_step(r, STEP_MULTIPLY, 0))) return false;
    }
    return true;
}

/* Any other operator ends up inside a factor, which then cannot be read. */
static bool read_sum(reader *r, int first, int end, int depth) {
    for (int at = first, stop; at <= end; at = stop + 1) {
        stop = tokens_find(r->tokens, at + token_is(&r->tokens[at], "-"), end, "+ -");
        if (!read_product(r, at, stop, depth)) return false;
        if (at > first && !add_step(r, token_is(&r->tokens[at - 1], "+") ? STEP_ADD : STEP_SUBTRACT, 0)) return false;
    }
    return true;
}

static bool require_at_least(reader *r, int least) {
    return add_step(r, STEP_NUMBER, least - 1) && add_step(r, STEP_SUBTRACT, 0) && add_step(r, STEP_REQUIRE, 0);
}

/* Requires `a < b` or `a <= b`, the condition of a for loop. Compared as unsigned, a negative `a` would be huge. */
static bool read_condition(reader *r, const statement *loop) {
    const int end = end_of_condition(r->tokens, loop), first = tokens_find(r->tokens, loop->first + 2, end, ";") + 1;
    const int mark = tokens_find(r->tokens, first, end, "< <=");
    r->has_unsigned = false;
    return mark < end && read_sum(r, mark + 1, end, 0) && read_sum(r, first, mark, 0) &&
           add_step(r, STEP_SUBTRACT, 0) && require_at_least(r, token_is(&r->tokens[mark], "<")) &&
           (!r->has_unsigned || (read_sum(r, first, mark, 0) && require_at_least(r, 0)));
}

/* Whether an expression that starts at `first` may be evaluated without the token at `at`. */
static bool may_skip(const token *tokens, int first, int at) {
    for (int k = first; k < at; k++) {
        if (token_is_any(&tokens[k], "? && || __builtin_choose_expr __builtin_constant_p _Generic assert")) return true;
        if (tokens[k].match < at) k = (int)larger(k, tokens[k].match);
    }
    return false;
}

/* Whether the statements around a token lead to it, given the conditions that this adds to the steps. */
static bool is_reached(reader *r, int at) {
    for (int k = r->tokens[at].statement; k != NONE; k = r->unit->statements[k].parent) {
        const statement *own = &r->unit->statements[k];
        const token *keyword = &r->tokens[own->first];
        if (own->kind == STATEMENT_BLOCK || (token_is(keyword, "do") && k != r->tokens[at].statement)) continue;
        const bool is_for = token_is(keyword, "for");
        if (keyword->kind == TOKEN_CONTROL && at > keyword[1].match) {
            if (!is_for || !read_condition(r, own)) return false;
        } else if (may_skip(r->tokens, own->first, at) || (is_for && at > end_of_condition(r->tokens, own))) {
            return false;
        }
    }
    return true;
}

static bool is_spelled_again(const reader *r) {
    const memory_access *own = r->access;
    for (int at = r->unit->block; at < r->unit->token_count; at++) {
        int k = 0;
        while (own->at + k < own->members && tokens_equal(&r->tokens[at + k], &r->tokens[own->at + k])) k++;
        if (at != own->at && own->at + k == own->members) return true;
    }
    return false;
}

/* A red-black sweep may write every element, as in `x[i] = i % 2 ? mean : x[i]` or `x[i] += mask[i] * change`. That
   takes the old value, and something beside this memory that tells iterations apart. */
static bool may_be_masked(const reader *r) {
    const memory_access *own = r->access;
    if (token_is(&r->tokens[own->end], "=") && !is_spelled_again(r)) return false;
    const statement *whole = &r->unit->statements[r->tokens[own->at].statement];
    for (int at = whole->first; at < whole->end; at++) {
        const int index = r->tokens[at].symbol;
        if (index == own->clause)
            at = unit_after_subscripts(r->unit, at) - 1;
        else if (index != NONE && (index < r->job->clause_count ? r->job->clauses[index]->kind != SHOAL_CLAUSE_VAL
                                                                : r->unit->symbols[index].kind == SYMBOL_VARIABLE))
            return true;
    }
    return false;
}

/* False for a use that is no whole element or member, or that tells nothing. `|=` and `&=` count as plain writes, since
   iterations that all set the same flag do no harm. */
static bool read_access(reader *r, int at) {
    const token *tokens = r->tokens;
    const shoal_clause *clause = r->job->clauses[tokens[at].symbol];
    memory_access *own = r->access;
    *own = (memory_access){.clause = tokens[at].symbol, .at = at, .is_placed = true};
    if (!is_memory(clause) || unit_subscripts(r->unit, at) != clause->rank || tokens[at].is_unevaluated ||
        unit_is_addressed(r->unit, at) || !is_reached(r, at))
        return false;
    const int conditions = own->step_count;
    for (own->members = at + 1; token_is(&tokens[own->members], "["); own->members = tokens[own->members].match + 1)
        own->is_placed = own->is_placed && read_sum(r, own->members + 1, tokens[own->members].match, 0);
    if (!own->is_placed) own->step_count = conditions;
    for (own->end = own->members; token_is(&tokens[own->end], ".");) own->end += 2;
    if (token_is_any(&tokens[own->end], "[ ->")) return false;
    own->writes = token_is_any(&tokens[own->end], ASSIGNMENTS) || token_is_any(&tokens[at - 1], "++ --");
    int before = at - 1, after = own->end;
    unit_skip_parentheses(r->unit, &before, &after);
    own->reads = !token_is_any(&tokens[after], "= |= &=");
    own->may_be_masked = own->writes && may_be_masked(r);
    return own->is_placed || (own->reads && own->writes);
}

void accesses_find(accesses *found, const unit *unit, const job *job) {
    found->count = 0;
    for (int at = unit->block; at < unit->token_count && at < unit->block + FURTHEST_TOKEN; at++) {
        const token *own = &unit->tokens[at];
        if (token_is_any(own, "continue break goto") || found->count == MOST_ACCESSES) return;
        reader r = {unit, unit->tokens, job, &found->list[found->count], false};
        if (own->symbol != NONE && own->symbol < job->clause_count) found->count += read_access(&r, at);
    }
}
