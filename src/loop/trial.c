/* Times samples of a loop on one thread, since waking others would take longer than a sample. Their results are thrown
 * away, so the loop can then run whole on any device. */
#include <stdlib.h>

#include "base/integer.h"
#include "base/workers.h"
#include "loop/choose.h"
#include "loop/hazard.h"
#include "loop/results.h"
#include "loop/run.h"

/* Samples grow until one takes this long, or holds this share of a thread's work. Then a few more are spread over it.
 */
static const double SAMPLE_SECONDS = 1e-4;
enum { LARGEST_SHARE = 128, SAMPLES = 7 };

typedef struct trial {
    const job *whole;
    job_copy sample;
    course course;
    uint64_t windows;
    operands operands;
    run run;
} trial;

/* Narrows the ranges, outermost first, to about `iterations` around a fraction of the way through. */
static void place_sample(trial *trial, int64_t iterations, double fraction) {
    int64_t inner = trial->whole->iterations;
    for (int k = 0; k < trial->whole->range_count; k++) {
        const int64_t length = larger(range_length(trial->whole->ranges[k]), 1);
        inner = larger(inner / length, 1);
        const int64_t taken = clamp(iterations / inner, 1, length);
        const int64_t low = trial->whole->ranges[k]->shape[0] + (int64_t)((double)(length - taken) * fraction);
        job_narrow(&trial->sample.job, k, low, low + taken);
    }
}

static int time_sample(trial *trial, int64_t iterations, double fraction, double *seconds) {
    job *job = &trial->sample.job;
    place_sample(trial, iterations, fraction);
    for (int k = 0; k < job->clause_count; k++)
        if (trial->windows >> k & 1) {
            buffer_release(trial->operands.copies[k]);
            trial->operands.copies[k] = NULL;
        }
    TRY(run_prepare(&trial->run, &trial->course, job));
    transfers copies = {.count = 0};
    TRY(operands_list_sends(&trial->operands, job, trial->course.body, trial->course.device, trial->windows, &copies));
    TRY(buffer_transfer_beside(copies.list, copies.count));
    const double start = system_time();
    TRY(run_execute(&trial->run, &trial->operands));
    *seconds = system_time() - start;
    return 0;
}

static int time_samples(trial *trial, double *each) {
    const int64_t most = larger(trial->whole->iterations / LARGEST_SHARE / workers_count(), 1);
    int64_t iterations = 1, total = 0;
    double seconds, again, sum = 0;
    TRY(time_sample(trial, 1, 0.5, &seconds)); /* this one pays for whatever is made on first use */
    for (;; iterations = smaller(iterations * 4, most)) {
        TRY(time_sample(trial, iterations, 0.5, &seconds));
        if (seconds > SAMPLE_SECONDS || iterations == most) break;
    }
    for (int k = 0; k < SAMPLES; k++) {
        TRY(time_sample(trial, iterations, (k + 0.5) / SAMPLES, &again));
        TRY(time_sample(trial, iterations, (k + 0.5) / SAMPLES,
                        &seconds)); /* an interruption is unlikely to hit both */
        sum += seconds < again ? seconds : again;
        total += trial->sample.job.iterations;
    }
    *each = sum / (double)total / workers_count();
    return 0;
}

double trial_run(body *body, const job *job) {
    device *cpu = device_of_host(false);
    trial *trial = cpu && !(body->refused >> DIALECT_CPU & 1) ? malloc(sizeof *trial) : NULL;
    if (!trial) return 0;
    trial->whole = job;
    trial->course = (course){cpu, body, {.checks = hazards_find(body, job).may_overrun}, .is_trial = true};
    trial->windows = trial->course.options.checks ? 0 : operands_windows(job, body);
    job_duplicate(job, &trial->sample);
    for (int k = 0; k < job->clause_count; k++) {
        shoal_clause *clause = &trial->sample.clauses[k];
        if (!is_written(clause)) trial->windows &= ~((uint64_t)1 << k);
        if (is_list(clause)) clause->shape[0] = 0;
        clause->view = NULL;
    }
    saved_error before;
    error_save(&before);
    views views;
    double each = 0;
    if (!views_open(&views, &trial->sample.job)) {
        if (!operands_send(&trial->operands, job, body, cpu, trial->windows, true)) time_samples(trial, &each);
        operands_release(&trial->operands, job);
    }
    views_close(&views, &trial->sample.job);
    error_restore(&before);
    free(trial);
    return each;
}
