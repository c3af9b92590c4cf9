#include "lead.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <gmp.h>

#include "follow.h"
#include "resume.h"
#include "stop.h"
#include "team.h"

static const double idle_seconds = 0.002;

static lead *lead_of(job *job) { return (lead *)job->run; }

static void add_spelt(job *job, channel channel, const char *line, size_t length) {
    lead *lead = lead_of(job);
    if (lead->is_finished) return; /* finish is running again, after a kill */
    journal_add(&lead->journal, channel, line, length);
}

void job_print_line(job *job, const char *line, size_t length) { add_spelt(job, PRINTED, line, length); }

static void add_line(job *job, channel channel, const char *format, va_list values) {
    char *line = NULL;
    const size_t length = (size_t)gmp_vasprintf(&line, format, values);
    ((char *)allocated(line))[length] = '\n';
    add_spelt(job, channel, line, length + 1);
    free(line);
}

void job_print(job *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_line(job, PRINTED, format, values);
    va_end(values);
}

void job_append(job *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_line(job, APPENDED, format, values);
    va_end(values);
}

void job_end(job *job) { lead_of(job)->is_ended = true; }

static int accept_findings(run *run, const entry *done) {
    bytes aligned = {0};
    int status = 0;
    for (reader findings = reader_of(&done->findings); findings.left && !status;) {
        const reader finding = reader_block(&findings);
        aligned.size = 0;
        memcpy(bytes_extend(&aligned, finding.left), finding.at, finding.left);
        status = run->kind->accept(&run->job, aligned.data, aligned.size);
    }
    bytes_free(&aligned);
    return status;
}

static int accept_what_is_done(lead *lead) {
    ledger *ledger = &lead->run.desk.ledger;
    for (entry *done; !lead->is_ended && (done = ledger_accept(ledger));) {
        const int status = accept_findings(&lead->run, done);
        entries_free(done);
        TRY(status);
    }
    progress_update(&lead->progress, ledger_units_done(ledger));
    return journal_flush(&lead->journal);
}

static int save_and_deliver(lead *lead) {
    const double began = clock_seconds();
    stop_defer();
    int status = lead->journal.file && !lead->is_ended ? run_save_spans(&lead->run) : 0;
    if (!status) status = resume_save(lead);
    if (!status) status = journal_deliver(&lead->journal);
    stop_allow();
    run_note_save(&lead->run, began);
    return status;
}

static bool is_complete(const lead *lead) {
    return lead->is_ended || lead->run.desk.ledger.accepted == lead->run.job.units;
}

/* Until the job is complete, or is to stop. */
static int work(lead *lead) {
    run *run = &lead->run;
    TRY(accept_what_is_done(lead));
    while (!is_complete(lead) && !run->desk.is_closed && !stop_is_asked()) {
        if (run_has_work(run))
            TRY(run_step(run));
        else
            clock_sleep(idle_seconds);
        TRY(accept_what_is_done(lead));
        if (is_complete(lead) || stop_is_asked()) break;
        if (run_is_save_due(run, journal_owes(&lead->journal))) TRY(save_and_deliver(lead));
    }
    run->desk.is_closed = true;
    run_report_share(run);
    /* A follower may be too busy to answer in time, so there is a checkpoint before waiting for them, and one after. */
    return is_complete(lead) || run->job.ranks == 1 ? 0 : save_and_deliver(lead);
}

static int stop(lead *lead) {
    TRY(accept_what_is_done(lead));
    stop_defer();
    const int status = save_and_deliver(lead);
    if (!status) progress_stop(&lead->progress, lead->has_saved);
    stop_allow();
    return status;
}

/* What is owed goes out first: a finish that replaces the job's own input makes a rerun another job. */
static int finish(lead *lead) {
    progress_finish(&lead->progress);
    if (!lead->run.kind->finish) return 0;
    if (!lead->is_finished && journal_owes(&lead->journal)) TRY(save_and_deliver(lead));
    return lead->run.kind->finish(&lead->run.job);
}

int lead_open(lead *lead, const char *purpose) {
    run *run = &lead->run;
    checkpoints_name(&lead->files, run->settings->checkpoint_folder, run->kind, &run->job, purpose);
    TRY(journal_open(&lead->journal, run->settings->results, run->job.append_to));
    return resume_open(lead);
}

int lead_work(lead *lead, const arguments *given, bool must_test) {
    run *run = &lead->run;
    const double done = ledger_units_done(&run->desk.ledger);
    TRY(run_start(run));
    ledger_share(&run->desk.ledger, run->job.units, team_size());
    TRY(followers_send(run, given, must_test));
    desk_open(&run->desk);
    int status = run_self_test(run, must_test);
    if (!status) {
        progress_start(&lead->progress, &run->job, done, run->settings->is_quiet);
        status = work(lead);
    }
    const int trouble = desk_close(&run->desk);
    TRY(status);
    if (is_complete(lead) && (!trouble || trouble == STOPPED)) return finish(lead);
    TRY(stop(lead));
    return trouble ? trouble : STOPPED;
}

int lead_settle(lead *lead) {
    TRY(journal_flush(&lead->journal));
    lead->is_finished = true;
    if (journal_owes(&lead->journal)) TRY(resume_save(lead));
    run_destroy(&lead->run);
    return 0;
}

void lead_close(lead *lead, int status) {
    run_destroy(&lead->run);
    stop_defer();
    if (lead->journal.file) {
        stop_would_remove(lead->journal.path, false);
        if (!status || !lead->has_saved) checkpoints_remove(lead->files.stem);
    }
    stop_allow();
    journal_close(&lead->journal);
    checkpoints_free(&lead->files);
}
