/* Progress, rate and time left on standard error: a line that redraws on a terminal, and else an occasional line. */
#ifndef PRIMES_PROGRESS_H
#define PRIMES_PROGRESS_H

#include "job.h"

/* `done` counts units, from the start of the whole job. */
typedef struct progress {
    const job *job;
    bool is_quiet, is_on_terminal;
    double start;                /* of this run's work */
    double since, done_at_since; /* the same, or else when the job last went back */
    double changed, done;        /* the latest change */
    double next_showing;
} progress;

void progress_start(progress *progress, const job *job, double done, bool is_quiet);
void progress_update(progress *progress, double done);

/* The last line: of a job that is done, if it was long; and of one that is stopped. */
void progress_finish(const progress *progress);
void progress_stop(const progress *progress, bool can_resume);

/* Takes the line off the terminal, so that other text can be written. */
void progress_clear(void);

#endif
