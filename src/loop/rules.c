#include "loop/rules.h"

#include <stdlib.h>

static int check_bounds(const job *job, const shoal_clause *range, bool is_cplusplus) {
    token *tokens;
    int count, status = tokens_read(range->text, is_cplusplus, &tokens, &count);
    for (int at = 0; at < count && !status; at++)
        for (int k = 0; k < job->range_count && !status; k++)
            if (job->ranges[k] != range && token_is(&tokens[at], job->ranges[k]->name) &&
                !(at && token_is_any(&tokens[at - 1], ". ->")))
                status =
                    fail(SHOAL_ERROR_LOOP,
                         "a bound of `%s` names `%s`, another range's index: use the full range and `continue`, or "
                         "write the inner loop in the body",
                         range->name, job->ranges[k]->name);
    free(tokens);
    return status;
}

static int check_clauses(const job *job, bool is_cplusplus) {
    if (job->first_count && job->first_count != job->range_count)
        return fail(SHOAL_ERROR_LOOP, "first() has %d variables for %d ranges: give it one for each", job->first_count,
                    job->range_count);
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (job->first_count && (is_written(clause) || is_result(clause)))
            return fail(SHOAL_ERROR_LOOP,
                        "a loop with first() has no other output, since later iterations may run too: `%s` is one%s",
                        clause->name, is_array(clause) ? " unless its type is const" : "");
        if (clause->kind == SHOAL_CLAUSE_SUM && clause->type == SHOAL_BOOL)
            return fail(SHOAL_ERROR_LOOP, "`%s` is a bool, which cannot hold a sum: make it an int", clause->name);
        if (clause->kind == SHOAL_CLAUSE_RANGE) TRY(check_bounds(job, clause, is_cplusplus));
    }
    return 0;
}

static int check_shared_data(const unit *unit) {
    for (const symbol *own = unit->symbols; own < unit->symbols + unit->symbol_count; own++)
        if (own->kind == SYMBOL_TABLE && !unit->declarators[own->declarator].is_const)
            return fail(SHOAL_ERROR_LOOP,
                        "`%.*s` in a SHOAL_SHARED block is not const, and a device would not see it change: make it "
                        "const, or move it out and list it with val() or in()",
                        own->name.length, own->name.start);
    return 0;
}

static bool ends_whole_loop(const unit *unit, int at) {
    for (int k = unit->tokens[at].statement; k != NONE; k = unit->statements[k].parent)
        if (unit->statements[k].kind == STATEMENT_LOOP || unit->statements[k].kind == STATEMENT_SWITCH) return false;
    return true;
}

static bool has_label(const unit *unit, const token *name) {
    for (const token *own = &unit->tokens[unit->block]; own->kind != TOKEN_END; own++)
        if (own->role == ROLE_LABEL && token_is(own + 1, ":") && tokens_equal(own, name)) return true;
    return false;
}

/* Only whole statements count: a jump inside a statement expression or a lambda is the skimmer's refusal. */
static int check_jumps(const unit *unit, const job *job) {
    for (const statement *own = unit->statements; own < unit->statements + unit->statement_count; own++) {
        const token *keyword = &unit->tokens[own->first];
        if (own->first < unit->block) continue;
        if (token_is(keyword, "return"))
            return fail(SHOAL_ERROR_LOOP, "the body cannot `return`: use `continue`, or `break` with first()");
        if (token_is(keyword, "goto") && !has_label(unit, keyword + 1))
            return fail(SHOAL_ERROR_LOOP, "`goto %.*s` leaves the body: use `continue`, or `break` with first()",
                        keyword[1].length, keyword[1].start);
        if (token_is(keyword, "break") && !job->first_count && ends_whole_loop(unit, own->first))
            return fail_break_without_first();
    }
    return 0;
}

bool rules_find_part(const unit *unit, int at, int *first, int *end) {
    if (unit->tokens[at].statement == NONE) return false;
    const statement *own = &unit->statements[unit->tokens[at].statement];
    if (own->kind != STATEMENT_EXPRESSION) return false;
    for (*first = own->first; (*end = tokens_find(unit->tokens, *first, own->end, ", ;")) < at;) {
        if (tokens_find(unit->tokens, *first, *end, "?") < *end && tokens_find(unit->tokens, *first, *end, ":") == *end)
            return false;
        *first = *end + 1;
    }
    return true;
}

static int check_sum(const unit *unit, const shoal_clause *clause, int at) {
    int first, end;
    if (rules_find_part(unit, at, &first, &end)) {
        const int after = unit_after_subscripts(unit, at);
        const bool is_whole = unit_subscripts(unit, at) == clause->rank;
        if (is_whole && first == at - 1 && after == end && token_is_any(&unit->tokens[first], "++ --")) return 0;
        if (is_whole && first == at && token_is_any(&unit->tokens[after], after + 1 == end ? "++ --" : "+= -="))
            return 0;
    }
    return fail(SHOAL_ERROR_LOOP,
                "`%s` is a sum, which has no value until the loop ends: use it only as `%s%.*s += value;`, or with -=, "
                "++ or --",
                clause->name, clause->name, 5 * clause->rank, "[bin][bin][bin]");
}

/* In the body a listed array is a pointer, so its sizeof would not be the one that the user knows. */
static bool is_sized_whole(const unit *unit, int at) {
    int before = at - 1, after = at + 1;
    unit_skip_parentheses(unit, &before, &after);
    return token_is(&unit->tokens[before], "sizeof") && !token_is(&unit->tokens[after], "[");
}

static int check_use(const unit *unit, const job *job, int at) {
    const shoal_clause *clause = job->clauses[unit->tokens[at].symbol];
    if (clause->kind == SHOAL_CLAUSE_SUM) return check_sum(unit, clause, at);
    if (is_number(clause)) return rules_check_extreme(unit, job, at);
    if (clause->kind == SHOAL_CLAUSE_COUNT)
        return fail(SHOAL_ERROR_LOOP, "`%s` gets its value when the loop ends, so the body cannot use it",
                    clause->name);
    if (clause->kind == SHOAL_CLAUSE_FIRST)
        return fail(SHOAL_ERROR_LOOP, "`%s` gets its value when the loop ends, so the body cannot use it: just `break`",
                    clause->name);
    if (rules_assigns_member(unit, clause, at))
        return fail(SHOAL_ERROR_LOOP, "`%s` is listed as read-only, but the body assigns it: %s", clause->name,
                    clause->rank ? "list it with out() or inout()" : "use a variable, in the body or as a result");
    if (is_memory(clause) && is_sized_whole(unit, at))
        return fail(SHOAL_ERROR_LOOP,
                    "in the body `%s` is a pointer, so sizeof would not give its size: pass the count with val()",
                    clause->name);
    return 0;
}

int rules_check(const unit *unit, const job *job) {
    TRY(check_clauses(job, unit->is_cplusplus));
    TRY(check_shared_data(unit));
    TRY(check_jumps(unit, job));
    for (int at = unit->block; at < unit->token_count; at++) {
        const int index = unit->tokens[at].symbol;
        if (index != NONE && index < job->clause_count) TRY(check_use(unit, job, at));
    }
    return 0;
}
