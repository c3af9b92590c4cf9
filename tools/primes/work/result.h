/* A line of results.json.txt. */
#ifndef PRIMES_RESULT_H
#define PRIMES_RESULT_H

#include "job.h"

/* Each may be NULL or empty. */
typedef struct credit {
    const char *user, *computer, *identifier;
} credit;

/* Gives a finished job's result to job_append, and says whether it has a factor. */
bool result_append(const job_kind *kind, job *job, const credit *credit);

#endif
