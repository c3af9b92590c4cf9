/* One run of a loop: its clauses, sorted and checked. */
#ifndef LOOP_JOB_H
#define LOOP_JOB_H

#include <shoal/loop.h>

#include "array/array.h"

enum { LOOP_RANGES = 8, LOOP_CLAUSES = 64 };

typedef struct job {
    shoal_clause *const *clauses;
    int clause_count;

    shoal_clause *ranges[LOOP_RANGES];
    int range_count, first_count, result_count;
    int64_t iterations;
    const char *device_name;   /* from on(), or NULL */
    const shoal_clause *array; /* the first array(), or NULL */

    /* For each clause that lists memory or an array. */
    size_t bytes[LOOP_CLAUSES];
    uint8_t twin[LOOP_CLAUSES]; /* the first clause with the very same span */
    bool has_twins;
} job;

static inline bool is_array(const shoal_clause *c) {
    return c->kind == SHOAL_CLAUSE_ARRAY || c->kind == SHOAL_CLAUSE_CONST_ARRAY;
}
static inline bool is_memory(const shoal_clause *c) {
    return c->kind >= SHOAL_CLAUSE_IN && c->kind <= SHOAL_CLAUSE_CONST_ARRAY;
}
static inline bool is_written(const shoal_clause *c) {
    return c->kind >= SHOAL_CLAUSE_OUT && c->kind <= SHOAL_CLAUSE_ARRAY;
}
static inline bool is_result(const shoal_clause *c) {
    return c->kind >= SHOAL_CLAUSE_SUM && c->kind <= SHOAL_CLAUSE_MAXIMUM;
}

/* Whether the body knows the clause's name. */
static inline bool is_named(const shoal_clause *c) { return c->kind <= SHOAL_CLAUSE_MAXIMUM; }

static inline int64_t range_length(const shoal_clause *range) {
    return range->shape[1] > range->shape[0] ? range->shape[1] - range->shape[0] : 0;
}

/* Checks the clauses' values, and sets their `shape`. */
int job_read(job *job, shoal_clause *const *clauses);

/* Gives the first() variables the indices of an iteration, counted in order from 0; or, for a negative one, the
   ranges' upper bounds. */
void job_report_first(const job *job, int64_t iteration);

#endif
