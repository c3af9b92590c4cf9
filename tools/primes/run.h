/* One rank's run of one job: what the leader and its followers both do. */
#ifndef PRIMES_RUN_H
#define PRIMES_RUN_H

#include "desk.h"
#include "job.h"
#include "settings.h"

typedef struct run {
    const job_kind *kind; /* NULL once the job is destroyed */
    const settings *settings;
    job job;
    char details[160];

    desk desk;
    entry *held; /* the spans taken and not done */
    bool has_taken_all;
    double units_done; /* by this rank */

    double began, last_news; /* on the clock */
    double last_save, save_seconds;
} run;

/* `run` starts as zeros. Destroy it even if creating failed; destroying twice is harmless. */
int run_create(run *run, const job_kind *kind, const arguments *given, const settings *settings);
void run_destroy(run *run);

/* The job's own state, if it has any. */
int run_save_state(run *run, bytes *to);
int run_restore_state(run *run, reader state);

/* Starting opens the device. A brief job has a self-test only with `must_test`, and if the last was of another kind. */
int run_start(run *run);
int run_self_test(run *run, bool must_test);

bool run_has_work(const run *run);
int run_step(run *run);

/* Whether it is time for a checkpoint; sooner if results are waiting for one. Tell run_note_save when one began. */
bool run_is_save_due(const run *run, bool is_awaited);
void run_note_save(run *run, double began);

/* Brings the desk the states of the spans held. */
int run_save_spans(run *run);

/* Under MPI, says how much of the job this rank did. */
void run_report_share(const run *run);

#endif
