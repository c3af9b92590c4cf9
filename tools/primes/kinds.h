/* The kinds of job. */
#ifndef PRIMES_KINDS_H
#define PRIMES_KINDS_H

#include <strings.h>

#include "job.h"

extern const job_kind tf_job, sieve_job, ecm_job, ll_job, prp_job, llr_job;

/* From index 0, and NULL after the last. */
const job_kind *kind_at(int index);

static inline const job_kind *kind_named(const char *name) {
    int index = 0;
    while (kind_at(index) && strcasecmp(kind_at(index)->command.name, name) != 0) index++;
    return kind_at(index);
}

#endif
