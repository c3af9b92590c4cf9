#include "loop/body.h"

#include <stdlib.h>

#include "loop/rules.h"

/* Copying a longer body several times costs more compiling than it can repay. */
enum { LIGHT_TOKENS = 600 };

bool body_can_flatten(const body *body, const shoal_clause *clause, int at) {
    const int missing = clause->rank - unit_subscripts(&body->unit, at);
    return clause->rank == 1 || missing <= 0 ||
           (missing == 1 && !unit_is_addressed(&body->unit, at) && !body->unit.tokens[at].is_unevaluated);
}

/* `while (0)` ends a macro's block, and is no loop. */
static bool holds_loop(const unit *unit) {
    for (const statement *own = unit->statements; own < unit->statements + unit->statement_count; own++)
        if (own->kind == STATEMENT_LOOP &&
            !(token_is(&unit->tokens[own->first], "do") && token_is(&unit->tokens[own->end - 3], "0")))
            return true;
    return false;
}

static void study_subscripts(body *body, const job *job) {
    const unit *unit = &body->unit;
    int bare = 0, others = 0;
    for (int at = unit->block; at < unit->token_count; at++) {
        const int index = unit->tokens[at].symbol;
        if (index == NONE || index >= job->clause_count || !is_memory(job->clauses[index])) continue;
        if (!body_can_flatten(body, job->clauses[index], at)) body->needs_type |= (uint64_t)1 << index;
        for (int open = at + 1; token_is(&unit->tokens[open], "["); open = unit->tokens[open].match + 1)
            for (int k = open + 1, close = unit->tokens[open].match; k < close; k++) {
                const int used = unit->tokens[k].symbol;
                if (used == NONE || used >= job->clause_count ||
                    job->clauses[used] != job->ranges[job->range_count - 1])
                    continue;
                const token *after = &unit->tokens[k + 1];
                const bool is_bare =
                    token_is(&unit->tokens[k - 1], "[") && token_is(after, "]") && !token_is(after + 1, "[");
                ++*(is_bare ? &bare : &others);
            }
    }
    body->is_elementwise = bare && !others;
}

static int read_body(body *body, const shoal_site *site, const job *job) {
    text shared = {0};
    const char *names[LOOP_CLAUSES];
    for (int k = 0; k < job->clause_count; k++) {
        names[k] =
            is_named(job->clauses[k]) || job->clauses[k]->kind == SHOAL_CLAUSE_FIRST ? job->clauses[k]->name : "";
        if (job->clauses[k]->kind == SHOAL_CLAUSE_USES) text_print(&shared, "%s\n", job->clauses[k]->text);
    }
    const int status = shared.failed ? fail_host_memory()
                                     : unit_read(&body->unit, text_string(&shared), site->body, names,
                                                 job->clause_count, site->is_cplusplus);
    text_free(&shared);
    TRY(status);
    TRY(rules_check(&body->unit, job));
    body->is_light = body->unit.token_count - body->unit.block < LIGHT_TOKENS && !holds_loop(&body->unit);
    study_subscripts(body, job);
    return 0;
}

int body_find(shoal_site *site, const job *job, body **found) {
    void *known = __atomic_load_n(&site->state, __ATOMIC_ACQUIRE);
    if (!known) {
        body *made = calloc(1, sizeof *made);
        if (!made) return fail_host_memory();
        const int status = read_body(made, site, job);
        if (!status &&
            __atomic_compare_exchange_n(&site->state, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
            known = made;
        } else {
            unit_free(&made->unit);
            free(made);
        }
        TRY(status);
    }
    *found = known;
    return 0;
}
