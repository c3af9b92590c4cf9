/* shoal_for's way in: chooses the device, passes a refused loop on to the next, and reports the outcome. */
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "loop/parallel.h"
#include "loop/serial.h"

enum { STARTING, RAN_SERIALLY };

/* A loop over arrays runs where they are. `*is_automatic` says whether the user left the choice to shoal. */
static int choose_device(const job *job, device **chosen, bool *is_automatic) {
    if (!job->array) return device_open(job->device_name, chosen, is_automatic);
    device *home = array_device(job->array->data);
    *chosen = home;
    *is_automatic = device_is_automatic(job->device_name);
    if (*is_automatic || !job->device_name) return 0;
    TRY(device_open(job->device_name, chosen, NULL));
    if (*chosen == home || (device_is_host(*chosen) && device_is_host(home))) return 0;
    return fail(SHOAL_ERROR_DEVICE,
                "the loop is to run on %s, but `%s` is on %s: move it with shoal_move, or leave on() out",
                (*chosen)->name, job->array->name, home->name);
}

/* Tries each device in turn, down to serial. `cause` gets the first one's reason for passing the loop on. */
static int run_anywhere(body *body, const job *job, device **chosen, saved_error *cause) {
    for (; *chosen && !(*chosen)->is_serial; *chosen = device_after(*chosen)) {
        const unsigned dialect = 1u << (*chosen)->dialect;
        if (body->refused & dialect) continue;
        bool has_begun = false;
        const int status = parallel_run(*chosen, body, job, &has_begun);
        if (has_begun || (status != SHOAL_ERROR_COMPILE && status != SHOAL_ERROR_MEMORY)) return status;
        if (status == SHOAL_ERROR_COMPILE) body->refused |= dialect;
        if (!cause->code) error_save(cause);
    }
    return *chosen ? 0 : shoal_error_code();
}

static int run_automatically(const shoal_site *site, body *body, const job *job, device **chosen) {
    saved_error before, cause;
    error_save(&before);
    cause.code = SHOAL_OK;
    TRY(run_anywhere(body, job, chosen, &cause));
    if (cause.code && !atomic_exchange(&body->has_warned, true))
        fprintf(stderr, "shoal: %s:%d: warning: this loop runs on %s, because %s\n", site->file, site->line,
                (*chosen)->name, cause.message);
    error_restore(&before);
    return 0;
}

static int start(shoal_loop *loop) {
    shoal_site *site = loop->site;
    job job;
    body *body;
    device *chosen;
    bool is_automatic, has_begun;
    TRY(job_read(&job, loop->clauses));
    TRY(body_find(site, &job, &body));
    TRY(choose_device(&job, &chosen, &is_automatic));
    log_line("%s:%d: %lld iterations for %s, %s", site->file, site->line, (long long)job.iterations, chosen->name,
             job.array      ? "where its arrays are"
             : is_automatic ? "the best device present"
                            : "as named");
    if (!job.iterations)
        job_report_first(&job, -1);
    else if (!chosen->is_serial)
        TRY(is_automatic ? run_automatically(site, body, &job, &chosen) : parallel_run(chosen, body, &job, &has_begun));
    device_note_job(chosen);
    if (!job.iterations || !chosen->is_serial) return 0;
    TRY(serial_begin(loop, &job, chosen));
    loop->stage = RAN_SERIALLY;
    return 0;
}

static bool has_null_array(const shoal_loop *loop) {
    for (shoal_clause *const *clause = loop->clauses; *clause; clause++)
        if (is_array(*clause) && !(*clause)->data) return true;
    return false;
}

static void report(const shoal_loop *loop, int status) {
    const shoal_site *site = loop->site;
    const bool is_earlier_failure = status && has_null_array(loop);
    if (status && !is_earlier_failure)
        error_record((shoal_status)status, "%s:%d: %s", site->file, site->line, shoal_error());
    for (shoal_clause *const *clause = loop->clauses; *clause; clause++)
        if ((*clause)->kind == SHOAL_CLAUSE_STATUS) {
            *(int *)(*clause)->data = status;
            return;
        }
    if (!status) return;
    if (is_earlier_failure)
        error_record((shoal_status)status, "%s:%d: an array is NULL, after: %s", site->file, site->line, shoal_error());
    fprintf(stderr, "shoal: %s\n", shoal_error());
    abort();
}

int shoal_loop_advance(shoal_loop *loop) {
    if (loop->site->version > SHOAL_LOOP_VERSION) { /* its clauses cannot be read, even for a status */
        fprintf(stderr, "shoal: this program was built for a later shoal than " SHOAL_VERSION ": update the library\n");
        abort();
    }
    const bool has_run = loop->stage == RAN_SERIALLY;
    const int status = has_run ? serial_end(loop) : start(loop);
    if (!has_run && loop->stage == RAN_SERIALLY) return 1;
    report(loop, status);
    return 0;
}
