/* One run of a loop: its clauses, sorted and checked. */
#ifndef LOOP_JOB_H
#define LOOP_JOB_H

#include <shoal/loop.h>

#include "array/array.h"

enum { LOOP_RANGES = 8, LOOP_CLAUSES = 64 };

typedef struct job {
    const shoal_site *site;
    shoal_clause *const *clauses;
    int clause_count;

    shoal_clause *ranges[LOOP_RANGES];
    int range_count, first_count;
    int64_t iterations;
    const char *device_name;   /* from on(), or NULL */
    const shoal_clause *array; /* the first array(), or NULL */
    const shoal_progress *progress;
    const shoal_team *team;
    bool has_numbers, has_bins, has_lists; /* among its results */
    bool changes_memory;                   /* listed memory or bins, so a launch cannot be repeated */

    /* For each clause that lists memory, an array or a result. */
    size_t bytes[LOOP_CLAUSES];
    uint8_t twin[LOOP_CLAUSES]; /* the first clause with the very same span */
    bool has_twins;

    /* A rough size of its extents and integer values, which inner loops are likely to run over. */
    int magnitude;

    /* A search's outcome. Other results gather in their clauses' views. */
    bool is_found;
    int64_t found[LOOP_RANGES];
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
static inline bool is_extreme(const shoal_clause *c) {
    return c->kind == SHOAL_CLAUSE_MINIMUM || c->kind == SHOAL_CLAUSE_MAXIMUM;
}
static inline bool is_follower(const shoal_clause *c) { return c && c->kind == SHOAL_CLAUSE_FOLLOWER; }

/* A result is a number (a sum, an extreme or a follower), the bins of sum(h, n), or a list. */
static inline bool is_bins(const shoal_clause *c) { return c->kind == SHOAL_CLAUSE_SUM && c->rank; }
static inline bool is_list(const shoal_clause *c) { return c->kind == SHOAL_CLAUSE_COLLECT; }
static inline bool is_number(const shoal_clause *c) {
    return (c->kind == SHOAL_CLAUSE_SUM && !c->rank) || is_extreme(c) || is_follower(c);
}
static inline bool is_real_bins(const shoal_clause *c) { return is_bins(c) && !type_is_integer(c->type); }
static inline bool is_result(const shoal_clause *c) { return is_number(c) || is_bins(c) || is_list(c); }

static inline bool is_struct(const shoal_clause *c) {
    return !c->type && (is_memory(c) || c->kind == SHOAL_CLAUSE_VAL);
}
static inline size_t element_size(const shoal_clause *c) {
    return c->type ? (size_t)types[c->type].size : c->sizes[c->rank ? c->rank - 1 : 0];
}

/* Of listed memory, an array or bins; 1 for a number. */
static inline int64_t element_count(const shoal_clause *c) {
    int64_t count = 1;
    for (int axis = c->rank - 1; axis >= 0; axis--) count *= c->shape[axis];
    return count;
}

static inline int64_t range_length(const shoal_clause *range) {
    return range->shape[1] > range->shape[0] ? range->shape[1] - range->shape[0] : 0;
}

/* Checks the clauses' values, and sets their `shape`. */
int job_read(job *job, const shoal_site *site, shoal_clause *const *clauses);

/* Changes the bounds of one range. */
void job_narrow(job *job, int range, int64_t low, int64_t high);

/* The indices of an iteration, counted in order from 0. */
void job_locate(const job *job, int64_t iteration, int64_t *indices);

/* A job with clauses of its own, which can be changed. */
typedef struct job_copy {
    job job;
    shoal_clause clauses[LOOP_CLAUSES], *pointers[LOOP_CLAUSES + 1];
} job_copy;

void job_duplicate(const job *original, job_copy *copy);

#endif
