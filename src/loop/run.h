/* A loop, or a slice of one, running as a kernel. run.c sets it up, pace.c launches it, and report.c reads what each
   launch left. */
#ifndef LOOP_RUN_H
#define LOOP_RUN_H

#include "loop/generate.h"
#include "loop/operands.h"

/* What the slices of one loop share. */
typedef struct course {
    device *device;
    body *body;
    options options;
    int64_t done, total; /* iterations, for progress */
    double last_shown;
    double deadline; /* a search gives up at this time, unless it is 0 */
    bool has_given_up;
    bool is_trial;        /* it runs on one thread, and shows no progress */
    bool has_begun;       /* the user's memory may have changed, so no other device can take over */
    double setup_seconds; /* spent on finding kernels */

    /* Called once for each slice, as soon as its first launch is queued. May be NULL. */
    int (*meanwhile)(void *context);
    void *context;
} course;

typedef struct run {
    course *course;
    job *job;
    tiling tiling;
    kernel *kernel;
    int64_t most_groups; /* in one launch */
    buffer *report, *faults;
    bool can_fault;

    /* For each clause that has one. */
    struct output {
        element start;
        int64_t rank; /* of the extreme in its view, among this run's iterations */
        shoal_array *bins;
        buffer *records;
        int64_t size; /* integer bins' place in a group's memory; other bins' spread; the records' capacity */
        void *handle;
    } outputs[LOOP_CLAUSES];
    launch launch;
} run;

/* Chooses the tiling and finds the kernel, before anything is copied. */
int run_prepare(run *run, course *course, job *job);

/* Runs it, and adds its results to the job's views. */
int run_execute(run *run, const operands *operands);

int run_launches(run *run);
int run_reserve_records(run *run, int clause, int64_t capacity);

/* Reads the latest launch's results. If a list overflowed, `*must_repeat` is set and nothing is kept. */
int report_read(run *run, bool *must_repeat);

/* Tells the user's function, or the terminal, how far the loop is. */
int course_show_progress(course *course, const job *job);

#endif
