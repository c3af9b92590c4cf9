#include "loop/body.h"

#include <stdio.h>
#include <stdlib.h>

#include "loop/rules.h"

bool body_can_flatten(const body *body, const shoal_clause *clause, int at) {
    const int missing = clause->rank - unit_subscripts(&body->unit, at);
    return clause->rank == 1 || missing <= 0 ||
           (missing == 1 && !unit_is_addressed(&body->unit, at) && !body->unit.tokens[at].is_unevaluated);
}

#define LISTED_TYPE "shoal_listed_"

token body_listed_type(int clause, char *room, size_t size) {
    return (token){.start = room, .length = snprintf(room, size, LISTED_TYPE "%d", clause)};
}

static const char *name_in_body(const shoal_clause *clause) {
    if (is_list(clause)) return clause->text;
    return clause->kind <= SHOAL_CLAUSE_FIRST || is_follower(clause) || clause->kind == SHOAL_CLAUSE_COUNT
               ? clause->name
               : "";
}

static int read_body(body *body, const shoal_site *site, const job *job) {
    text shared = {0};
    const char *names[LOOP_CLAUSES];
    for (int k = 0; k < job->clause_count; k++) {
        names[k] = name_in_body(job->clauses[k]);
        if (job->clauses[k]->kind == SHOAL_CLAUSE_USES) text_print(&shared, "%s\n", job->clauses[k]->text);
    }
    for (int k = 0; k < job->clause_count; k++)
        if (is_struct(job->clauses[k]))
            text_print(&shared, "; typedef %s " LISTED_TYPE "%d;", job->clauses[k]->text, k);
    const int status = shared.failed ? fail_host_memory()
                                     : unit_read(&body->unit, text_string(&shared), site->body, names,
                                                 job->clause_count, site->is_cplusplus);
    text_free(&shared);
    TRY(status);
    TRY(rules_check(&body->unit, job));
    body_study(body, job);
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

    /* Inner loops that have grown make earlier timings useless. */
    history *history = &(*found)->history;
    if (job->magnitude > history->magnitude + 1 && !(*found)->is_light) {
        history->magnitude = job->magnitude;
        history->kernel_seconds = 0;
        for (int k = 0; k < VENUES; k++) history->seconds[k] = 0;
    }
    return 0;
}
