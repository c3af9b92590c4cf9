/* The leader's run of one job: it works as any rank does, and also keeps the checkpoints and gives the results.

   Call these in order, going on while they succeed, and lead_close in any case. `lead` starts as zeros. */
#ifndef PRIMES_LEAD_H
#define PRIMES_LEAD_H

#include "checkpoint.h"
#include "journal.h"
#include "progress.h"
#include "run.h"

typedef struct lead {
    run run; /* first, so that a job leads to it. The caller begins with run_create */
    checkpoints files;
    journal journal;
    progress progress;
    int folder_error; /* why no checkpoint can be kept, until that has been said */
    bool has_saved;   /* there is a checkpoint */
    bool is_ended;    /* by job_end */
    bool is_finished; /* the journal has the last line */
} lead;

/* Locks the job, and resumes it if it has a checkpoint. `purpose` is as for checkpoints_name. */
int lead_open(lead *lead, const char *purpose);

/* Does the job, up to and with its finish. The caller may then add lines of its own. */
int lead_work(lead *lead, const arguments *given, bool must_test);

/* Saves the job as finished, and destroys it. The caller then delivers the journal. */
int lead_settle(lead *lead);

/* With a status of 0, the job's files are removed. */
void lead_close(lead *lead, int status);

#endif
