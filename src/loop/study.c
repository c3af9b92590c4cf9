/* Works out from its tokens how a body uses each clause. */
#include "loop/body.h"
#include "loop/rules.h"

/* Copying a longer body several times costs more compiling than it can repay. */
enum { LIGHT_TOKENS = 600, WIDEST_HALO = 1024 };

/* `while (0)` ends a macro's block, and is no loop. */
static bool is_loop(const unit *unit, const statement *own) {
    return own->kind == STATEMENT_LOOP &&
           !(token_is(&unit->tokens[own->first], "do") && token_is(&unit->tokens[own->end - 3], "0"));
}

static bool is_in_loop(const unit *unit, int at) {
    for (int k = unit->tokens[at].statement; k != NONE; k = unit->statements[k].parent)
        if (is_loop(unit, &unit->statements[k])) return true;
    return false;
}

static int range_of(const job *job, const token *name) {
    for (int k = 0; name->symbol != NONE && name->symbol < job->clause_count && k < job->range_count; k++)
        if (job->ranges[k] == job->clauses[name->symbol]) return k;
    return NONE;
}

/* The range whose index, plus `*shift`, is the whole subscript that opens at `open`; or NONE. */
static int subscript_range(const unit *unit, const job *job, int open, int64_t *shift) {
    const token *tokens = unit->tokens;
    const int close = tokens[open].match;
    *shift = 0;
    if (close > open + 2 && !(token_is_any(&tokens[open + 2], "+ -") && unit_constant(unit, open + 3, close, shift) &&
                              *shift <= WIDEST_HALO))
        return NONE;
    if (token_is(&tokens[open + 2], "-")) *shift = -*shift;
    return range_of(job, &tokens[open + 1]);
}

static bool jumps(const unit *unit, const char *keywords) {
    for (int at = unit->block; at < unit->token_count; at++)
        if (token_is_any(&unit->tokens[at], keywords)) return true;
    return false;
}

/* Whether the token starts a statement that every iteration reaches. */
static bool always_runs(const unit *unit, int at) {
    if (unit->tokens[at].statement == NONE || unit->statements[unit->tokens[at].statement].first != at ||
        jumps(unit, "continue goto"))
        return false;
    for (int k = unit->statements[unit->tokens[at].statement].parent; k != NONE; k = unit->statements[k].parent)
        if (unit->statements[k].kind != STATEMENT_BLOCK) return false;
    return true;
}

static void study_memory(body *body, const job *job, int at, bool is_first_use) {
    const unit *unit = &body->unit;
    const shoal_clause *clause = job->clauses[unit->tokens[at].symbol];
    usage *use = &body->uses[unit->tokens[at].symbol];
    use->needs_type |= !body_can_flatten(body, clause, at);
    bool has_window = false, is_own_element = clause->rank == job->range_count;
    int open = at + 1, axis = 0;
    for (; axis < clause->rank && token_is(&unit->tokens[open], "["); axis++, open = unit->tokens[open].match + 1) {
        int64_t shift;
        const int range = subscript_range(unit, job, open, &shift);
        if (range != NONE && !shift) use->bare_ranges[axis] |= (uint8_t)(1 << range);
        is_own_element &= range == axis && !shift;
        if (axis || range != 0) continue;
        has_window = !unit_is_addressed(unit, at) && !(shift && is_written(clause));
        if (shift < use->low) use->low = (int)shift;
        if (shift > use->high) use->high = (int)shift;
    }
    use->has_window = has_window && (is_first_use || use->has_window);
    const bool is_assigned = axis == clause->rank && token_is(&unit->tokens[open], "=");
    use->is_read |= !is_assigned;
    use->is_overwritten = is_first_use && is_own_element && is_assigned && always_runs(unit, at);
}

/* Counts the innermost index's places in the subscripts after `at`: bare and last, or otherwise. */
static void count_inner_index(const unit *unit, const job *job, int at, int *bare, int *others) {
    const token *tokens = unit->tokens;
    for (int open = at + 1; token_is(&tokens[open], "["); open = tokens[open].match + 1)
        for (int k = open + 1; k < tokens[open].match; k++)
            if (range_of(job, &tokens[k]) == job->range_count - 1)
                ++*(token_is(&tokens[k - 1], "[") && token_is(&tokens[k + 1], "]") && !token_is(&tokens[k + 2], "[")
                        ? bare
                        : others);
}

static bool holds_pointer(const unit *unit, const declarator *own) {
    if (own->is_pointer) return true;
    if (own->specifiers.type_symbol != NONE)
        return holds_pointer(unit, &unit->declarators[unit->symbols[own->specifiers.type_symbol].declarator]);
    for (const declarator *member = unit->declarators; own->specifiers.record != NONE && member < own; member++)
        if (member->place == IN_RECORD && member->owner == own->specifiers.record && holds_pointer(unit, member))
            return true;
    return false;
}

static void study_struct(body *body, int k) {
    const unit *unit = &body->unit;
    char room[32];
    const token name = body_listed_type(k, room, sizeof room);
    for (const symbol *own = unit->symbols; own < unit->symbols + unit->symbol_count; own++)
        if (tokens_equal(&own->name, &name) && holds_pointer(unit, &unit->declarators[own->declarator]))
            body->with_pointers |= (uint64_t)1 << k;
}

void body_study(body *body, const job *job) {
    const unit *unit = &body->unit;
    body->effects = unit_effects(unit);
    body->is_light = unit->token_count - unit->block < LIGHT_TOKENS && !unit->big.any;
    for (int k = 0; k < unit->statement_count; k++) body->is_light &= !is_loop(unit, &unit->statements[k]);
    for (int k = 0; k < job->clause_count; k++)
        if (is_struct(job->clauses[k])) study_struct(body, k);
    accesses_find(&body->accesses, unit, job);

    uint64_t seen = 0;
    int bare = 0, others = 0;
    for (int at = unit->block; at < unit->token_count; at++) {
        const int index = unit->tokens[at].symbol;
        if (index == NONE || index >= job->clause_count) continue;
        usage *use = &body->uses[index];
        if (is_memory(job->clauses[index])) {
            study_memory(body, job, at, !(seen >> index & 1));
            count_inner_index(unit, job, at, &bare, &others);
        } else if (is_extreme(job->clauses[index])) {
            use->latest_wins |= rules_replaces_ties(unit, at);
        } else if (is_list(job->clauses[index]) && token_is(&unit->tokens[at + 1], "=")) {
            use->emits = use->emits < 0 || is_in_loop(unit, at) || jumps(unit, "goto") ? -1 : use->emits + 1;
        }
        seen |= (uint64_t)1 << index;
    }
    body->is_elementwise = bare && !others;
}
