#include "run.h"

#include <math.h>
#include <shoal.h>
#include <shoal/kernel.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "stop.h"
#include "team.h"

/* The first checkpoint comes after a second. The time between them then doubles up to the setting, but skips ahead if
   they would take more than this share of the run. */
static const double first_save_seconds = 1, saving_share = 0.01;
static const double news_seconds = 0.05;

int run_create(run *run, const job_kind *kind, const arguments *given, const settings *settings) {
    run->kind = kind;
    run->settings = settings;
    run->job.run = run;
    return kind->create(&run->job, given);
}

void run_destroy(run *run) {
    if (!run->kind) return;
    run->kind->destroy(&run->job);
    run->kind = NULL;
    free(run->job.parameters);
    entries_free(run->held);
    ledger_free(&run->desk.ledger);
}

int run_save_state(run *run, bytes *to) {
    if (!run->kind->save) return 0;
    FILE *stream = bytes_open(to);
    const int status = run->kind->save(&run->job, stream);
    fclose(stream);
    return status;
}

int run_restore_state(run *run, reader state) {
    if (!run->kind->restore) return 0;
    bytes aligned = {0};
    memcpy(bytes_extend(&aligned, state.left), state.at, state.left);
    const int status = run->kind->restore(&run->job, aligned.data, aligned.size);
    bytes_free(&aligned);
    return status;
}

static bool cpu_can_do(const job *job) {
    if (shoal_use("cpu")) return false;
    if (!job->needs_fft) return true;
    shoal_array *two = shoal_create(SHOAL_COMPLEX128, 1, &(int64_t){2}, (double[4]){0});
    shoal_array *transform = shoal_eval("fft(two)", two);
    const bool can = transform != NULL;
    shoal_free(transform);
    shoal_free(two);
    return can;
}

/* Never NULL, which would mean the device of the job before. */
static const char *wanted_device(const run *run) {
    const char *name = run->settings->device ? run->settings->device : getenv("SHOAL_DEVICE");
    if (name && *name && strcmp(name, "auto") != 0) return name;
    return run->job.suits_cpu && cpu_can_do(&run->job) ? "cpu" : "auto";
}

static int open_device(run *run) {
    const char *model, *device = shoal_find_device(wanted_device(run), team_rank_on_machine(), &model);
    if (!device || shoal_use(device)) return fail_library();

    job *job = &run->job;
    job->device = device;
    job->has_groups = !shoal_kernel_limits(device, NULL, NULL);
    job->details = job->has_groups ? run->details : device;
    snprintf(run->details, sizeof run->details, "%.*s %s", (int)strcspn(device, ":"), device, model);
    for (char *at = run->details; (at = strpbrk(at, "[];\n"));) *at = ' '; /* results' own punctuation */
    return 0;
}

int run_start(run *run) {
    TRY(open_device(run));
    run->job.ranks = run->job.is_solitary ? 1 : team_size();
    if (run->job.ranks < team_size())
        report("%s cannot be shared, so rank 0 does it alone: to use every rank, give each a job of its own and "
               "--no-mpi",
               run->job.title);
    return run->kind->start ? run->kind->start(&run->job) : 0;
}

int run_self_test(run *run, bool must_test) {
    static const job_kind *last_passed;
    if (run->job.units && !stop_is_asked() && (!run->job.is_brief || (must_test && last_passed != run->kind))) {
        TRY(run->kind->self_test(&run->job));
        last_passed = run->kind;
    }
    run->save_seconds = run->job.save_seconds;
    run->began = run->last_save = clock_seconds();
    return stop_is_asked() ? STOPPED : 0;
}

int fail_self_test(const job *job, const char *format, ...) {
    char text[400];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return fail("the self-test failed on %s: %s. Its results could not be trusted, so the job is not run: check the "
                "card's cooling, clocks and driver, or choose another --device",
                job->device, text);
}

void job_remark(const job *job, const char *format, ...) {
    if (job->run->settings->is_quiet) return;
    char text[400];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    report("%s", text);
}

bool run_has_work(const run *run) { return !run->has_taken_all || run->held; }

int run_step(run *run) {
    TRY(run->kind->step(&run->job));
    const double now = clock_seconds();
    const bool is_news_due = now - run->last_news > news_seconds;
    for (entry *held = run->held; held; held = held->next) {
        bytes_free(&held->state);
        if (is_news_due || !team_rank())
            desk_update(&run->desk, &(entry){held->first, held->count, .fraction = held->fraction});
    }
    if (is_news_due && !run->held) desk_check(&run->desk);
    if (is_news_due) run->last_news = now;
    return 0;
}

bool run_is_save_due(const run *run, bool is_awaited) {
    double wait = fmax(first_save_seconds, run->save_seconds / saving_share);
    if (!is_awaited) wait = fmax(wait, run->last_save - run->began);
    return clock_seconds() - run->last_save >= fmin(wait, run->settings->checkpoint_seconds);
}

void run_note_save(run *run, double began) {
    run->last_save = clock_seconds();
    run->save_seconds = run->last_save - began;
}

int run_save_spans(run *run) {
    for (const entry *held = run->held; held && run->kind->save_span; held = held->next) {
        entry news = {held->first, held->count, .fraction = held->fraction};
        FILE *stream = bytes_open(&news.state);
        const int status = run->kind->save_span(&run->job, &(span){held->first, held->count, NULL, 0}, stream);
        fclose(stream);
        if (!status && news.state.size) {
            bytes_add(&news.findings, held->findings.data, held->findings.size);
            desk_update(&run->desk, &news);
        }
        bytes_free(&news.findings);
        bytes_free(&news.state);
        TRY(status);
    }
    return 0;
}

void run_report_share(const run *run) {
    if (run->job.ranks == 1 || run->settings->is_quiet || run->job.is_brief || !run->job.units) return;
    report("%s: rank %d on %s did %.1f%%", run->job.title, team_rank(), run->job.device,
           100 * run->units_done / (double)run->job.units);
}

bool job_take(job *job, uint64_t most, span *taken) {
    run *run = job->run;
    entry *added = run->has_taken_all ? NULL : desk_take(&run->desk, most);
    run->has_taken_all = !added;
    if (!added) return false;
    added->next = run->held;
    run->held = added;
    *taken = (span){added->first, added->count, added->state.size ? added->state.data : NULL, added->state.size};
    return true;
}

static entry **link_to(job *job, const span *span) {
    entry **link = &job->run->held;
    while ((*link)->first != span->first) link = &(*link)->next;
    return link;
}

void job_found(job *job, const span *span, const void *finding, size_t size) {
    bytes_add_block(&(*link_to(job, span))->findings, finding, size);
}

void job_advance(job *job, const span *span, double fraction) {
    (*link_to(job, span))->fraction = fmin(fmax(fraction, 0), 1);
}

void job_done(job *job, const span *span) {
    entry **link = link_to(job, span), *done = *link;
    *link = done->next;
    done->next = NULL;
    done->is_done = true;
    done->fraction = 1;
    bytes_free(&done->state);
    job->run->units_done += (double)done->count;
    desk_update(&job->run->desk, done);
    entries_free(done);
}
