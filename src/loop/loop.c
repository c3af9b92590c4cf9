/* shoal_for's way in. A call has rounds (one, unless processes share a search), and pauses in any round that the
   caller's serial copy must run. */
#include "loop/loop.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "loop/choose.h"
#include "loop/compare.h"
#include "loop/operands.h"
#include "loop/place.h"
#include "loop/rules.h"
#include "loop/team.h"

typedef struct call {
    job job;
    body *body;
    views views;
    rounds rounds;
    placement placement;
    bool always_checks;

    /* While the serial copy runs. */
    bool is_paused;
    operands operands;
    shadow *shadow;
    double start;
} call;

static bool checks_everything(void) {
    static atomic_int known;
    return system_switch("SHOAL_CHECK", &known);
}

static int prepare(call *call, shoal_site *site, shoal_clause *const *clauses) {
    call->body = NULL;
    call->shadow = NULL;
    call->views.owned = 0;
    call->is_paused = false;
    call->rounds = (rounds){0};
    TRY(job_read(&call->job, site, clauses));
    TRY(body_find(site, &call->job, &call->body));
    TRY(views_open(&call->views, &call->job));
    if (call->job.team) team_start(&call->rounds, &call->job);
    return 0;
}

static int pause_for_serial_copy(call *call) {
    const job *job = &call->job;
    device *serial = device_of_host(true);
    if (!serial) return device_open("serial", &serial, NULL);
    const int status = operands_send(&call->operands, job, call->body, serial, 0, false);
    if (status) operands_release(&call->operands, job);
    TRY(status);
    for (int k = 0; k < job->clause_count; k++)
        if (is_memory(job->clauses[k])) job->clauses[k]->view = call->operands.handles[k];
    call->is_paused = true;
    call->start = system_time();
    return 0;
}

static int resume(call *call, bool broke) {
    job *job = &call->job;
    const double seconds = system_time() - call->start;
    call->is_paused = false;
    log_line("serial: ran a loop in %.3f ms", 1e3 * seconds);
    if (call->placement.is_weighed) choose_remember(call->body, job, ON_SERIAL, seconds);
    job->is_found = broke;
    for (int k = 0; k < job->range_count; k++) job->found[k] = job->ranges[k]->shape[2];
    int status = broke && !job->first_count ? fail_break_without_first() : 0;
    if (!status && call->shadow && !call->placement.needs_serial_copy)
        status = shadow_compare(call->shadow, job, call->body, call->placement.device->name);
    if (!status) status = operands_fetch(&call->operands, job, 0);
    if (!status && job->progress && call->placement.needs_serial_copy)
        job->progress->function(job->iterations, job->iterations, job->progress->context);
    operands_release(&call->operands, job);
    return status;
}

static int run_round(call *call) {
    job *job = &call->job;
    if (job->team) team_share(&call->rounds, job);
    call->placement.hazards = hazards_find(call->body, job);
    call->placement.checks = call->always_checks || checks_everything() || call->placement.hazards.may_overrun;
    shadow_free(call->shadow);
    call->shadow = NULL;
    if (checks_everything() && call->placement.has_serial_copy && job->iterations && !call->body->with_pointers)
        TRY(shadow_make(job, &call->shadow));
    TRY(place_and_run(&call->placement, call->body, call->shadow ? &call->shadow->copy.job : job, job));
    return call->shadow || call->placement.needs_serial_copy ? pause_for_serial_copy(call) : 0;
}

/* Goes on from a round that has ended with `status`, or from the start, until the call pauses or is over. */
static int proceed(call *call, int status, bool has_run) {
    for (bool has_more = true;; has_run = true) {
        if (has_run || status) {
            has_more = false;
            if (call->job.team) status = team_combine(&call->rounds, &call->job, call->body, status, &has_more);
        }
        if (!has_more) break;
        status = run_round(call);
        if (call->is_paused) return 0;
    }
    if (!status) status = results_store(&call->job);
    views_close(&call->views, &call->job);
    shadow_free(call->shadow);
    return status;
}

static bool has_null_array(shoal_clause *const *clauses) {
    for (; *clauses; clauses++)
        if (is_array(*clauses) && !(*clauses)->data) return true;
    return false;
}

/* A NULL array's message is that of the failure that made it, and stays as it is. */
static int locate_failure(const shoal_site *site, shoal_clause *const *clauses, int status) {
    if (!status || has_null_array(clauses)) return status;
    if (status == SHOAL_ERROR_CHECK) return fail(SHOAL_ERROR_CHECK, "%s, %s:%d", shoal_error(), site->file, site->line);
    return fail(status, "%s:%d: %s", site->file, site->line, shoal_error());
}

static void report(const shoal_loop *loop, int status) {
    locate_failure(loop->site, loop->clauses, status);
    for (shoal_clause *const *clause = loop->clauses; *clause; clause++)
        if ((*clause)->kind == SHOAL_CLAUSE_STATUS) {
            *(int *)(*clause)->data = status;
            return;
        }
    if (!status) return;
    if (has_null_array(loop->clauses))
        error_record((shoal_status)status, "%s:%d: an array is NULL, after: %s", loop->site->file, loop->site->line,
                     shoal_error());
    fprintf(stderr, "shoal: %s\n", shoal_error());
    abort();
}

int shoal_loop_advance(shoal_loop *loop) {
    if (loop->site->version > SHOAL_LOOP_VERSION) { /* its clauses cannot be read, even for a status */
        fprintf(stderr, "shoal: this program was built for a later shoal than " SHOAL_VERSION ": update the library\n");
        abort();
    }
    call *call = loop->state;
    int status;
    if (call) {
        status = proceed(call, resume(call, loop->broke), true);
    } else if ((call = loop->state = malloc(sizeof *call))) {
        call->placement.has_serial_copy = true;
        call->always_checks = false;
        status = proceed(call, prepare(call, loop->site, loop->clauses), false);
    } else {
        status = fail_host_memory();
    }
    if (call && call->is_paused) return 1;
    free(call);
    report(loop, status);
    return 0;
}

int loop_run_compiled(shoal_site *site, shoal_clause *const *clauses, int checks_subscripts) {
    call call;
    call.placement.has_serial_copy = false;
    call.always_checks = checks_subscripts;
    return locate_failure(site, clauses, proceed(&call, prepare(&call, site, clauses), false));
}
