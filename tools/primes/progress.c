#include "progress.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* In seconds. In a log, the time between lines doubles from the first to the longest. */
static const double first_drawing = 0.5, between_drawings = 0.25, first_line = 2, longest_between_lines = 60;

static atomic_bool is_drawn;

typedef struct phrase {
    char text[80];
} phrase;

static phrase describe_time(double seconds) {
    phrase time;
    const double day = 86400, year = 365.25 * day;
    const int whole = (int)lround(fmin(seconds, 100 * day));
    if (seconds < 59.95)
        snprintf(time.text, sizeof time.text, "%.1f s", seconds);
    else if (whole < 3600)
        snprintf(time.text, sizeof time.text, "%d min %02d s", whole / 60, whole % 60);
    else if (seconds < 2 * day)
        snprintf(time.text, sizeof time.text, "%d h %02d min", whole / 3600, whole / 60 % 60);
    else if (seconds < 2 * year)
        snprintf(time.text, sizeof time.text, "%.1f days", seconds / day);
    else
        snprintf(time.text, sizeof time.text, "%.3g years", seconds / year);
    return time;
}

/* Timed to the latest change, since units are done in jumps. */
static double units_a_second(const progress *progress) {
    const double done = progress->done - progress->done_at_since;
    return done > 0 && progress->changed > progress->since ? done / (progress->changed - progress->since) : 0;
}

/* With a comma before it; or nothing. */
static phrase describe_rate(const progress *progress) {
    const job *job = progress->job;
    phrase phrase = {""};
    const double rate =
        job->rate > 0 ? job->rate : units_a_second(progress) / (double)job->units * job->amount * job->rate_seconds;
    if (!job->rate_name || !(rate > 0)) return phrase;
    snprintf(phrase.text, sizeof phrase.text, rate >= 1e3 && rate < 1e6 ? ", %.0f %s" : ", %.4g %s", rate,
             job->rate_name);
    return phrase;
}

/* Rounded down, so that 100% means done. */
static double percent(const progress *progress) {
    return progress->job->units ? floor(1e4 * progress->done / (double)progress->job->units) / 100 : 0;
}

static void draw(const char *line) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : (int)strlen(line), line);
    is_drawn = true;
}

static void show(const progress *progress) {
    const job *job = progress->job;
    const double speed = units_a_second(progress);
    char *line = text_format("%s on %s: %.2f%%%s, %s left", job->title, job->device, percent(progress),
                             describe_rate(progress).text,
                             speed > 0 ? describe_time(((double)job->units - progress->done) / speed).text : "? s");
    if (!progress->is_on_terminal)
        report("%s", line);
    else if (tcgetpgrp(STDERR_FILENO) < 0 || tcgetpgrp(STDERR_FILENO) == getpgrp()) /* not from the background */
        draw(line);
    free(line);
}

void progress_start(progress *progress, const job *job, double done, bool is_quiet) {
    const char *terminal = getenv("TERM");
    const bool is_on_terminal = isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    const double now = clock_seconds(), first = now + (is_on_terminal ? first_drawing : first_line);
    *progress = (struct progress){job, is_quiet, is_on_terminal, now, now, done, now, done, first};
    if (done > 0 && !is_quiet) report("%s: resuming from the checkpoint at %.2f%%", job->title, percent(progress));
}

void progress_update(progress *progress, double done) {
    const double now = clock_seconds();
    if (done != progress->done) progress->changed = now;
    if (done < progress->done) progress->since = now, progress->done_at_since = done;
    progress->done = done;
    if (progress->is_quiet || now < progress->next_showing) return;
    show(progress);
    progress->next_showing =
        now + (progress->is_on_terminal ? between_drawings : fmin(now - progress->start, longest_between_lines));
}

void progress_finish(const progress *progress) {
    const double seconds = clock_seconds() - progress->start;
    progress_clear();
    if (progress->is_quiet || (seconds < first_line && !progress->job->is_timed)) return;
    report("%s on %s: done in %s%s", progress->job->title, progress->job->device, describe_time(seconds).text,
           describe_rate(progress).text);
}

void progress_stop(const progress *progress, bool can_resume) {
    report("%s on %s: stopped at %.2f%%%s%s", progress->job->title, progress->job->device, percent(progress),
           describe_rate(progress).text, can_resume ? "; run the same command to resume from the checkpoint" : "");
}

void progress_clear(void) {
    if (atomic_exchange(&is_drawn, false)) fputs("\r\033[K", stderr);
}
