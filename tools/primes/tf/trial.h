/* What precedes a long search: choosing its arithmetic, and checking the device. They report their failures. */
#ifndef PRIMES_TF_TRIAL_H
#define PRIMES_TF_TRIAL_H

#include "job.h"
#include "searcher.h"

typedef struct choice {
    const arithmetic *arithmetic;
    double speed; /* in values of k a second, or 0 if it was not measured */
} choice;

/* For a job too brief to time: doubles, if the device has them. */
int trial_guess(searcher *searcher, const search *sample, choice *choice);

/* Times the start of `sample` in the choice's arithmetic, or if that is NULL in each, and keeps the faster. */
int trial_choose(searcher *searcher, const search *sample, choice *choice);

/* Looks for known factors, with the form of kernel that `sample` uses. */
int trial_known_factors(const job *job, searcher *searcher, const search *sample, double speed);

#endif
