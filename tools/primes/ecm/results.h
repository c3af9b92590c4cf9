/* What the curves of a job have found. A rank turns each curve's outcome into findings, and the leader takes them in.
 */
#ifndef ECM_RESULTS_H
#define ECM_RESULTS_H

#include "batch.h"
#include "factors.h"
#include "job.h"

enum { MOST_BITS = 4096 };

typedef struct problem {
    mpz_t number, n; /* as given, and without its factors of 2 */
    uint64_t b1;
    uint32_t first_sigma;
} problem;

/* A rank's side. `seen` is what it knows of the number, so that it sends only news. */
typedef struct finder {
    job *job;
    const problem *problem;
    factors seen;
    span span;
    bool is_last_segment;
    double back_off_seconds; /* left to this batch */
} finder;

/* Settles a batch, the curves of the finder's span, that has climbed to the end of the segment that ends at `high`. */
void finder_settle(finder *finder, batch *batch, uint64_t high);

typedef struct tally {
    uint64_t curves, factors, saved;
    uint64_t whole, singular; /* curves whose gcd is N, and those that are singular modulo every factor */
    uint64_t is_introduced;
} tally;

/* The leader's side. */
typedef struct results {
    const problem *problem;
    tally tally;
    factors known;
} results;

void results_accept(results *results, job *job, const void *bytes);
void results_finish(results *results, job *job);

#endif
