/* The kinds of job. */
#ifndef PRIMES_KINDS_H
#define PRIMES_KINDS_H

#include "job.h"

extern const job_kind tf_job, sieve_job, ecm_job;

/* From index 0, and NULL after the last. */
const job_kind *kind_at(int index);
const job_kind *kind_named(const char *name);

#endif
