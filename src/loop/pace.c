/* Cuts a run into launches of about a tenth of a second, which keeps a display's watchdog quiet and a search prompt.
   A launch is a range of the tiling's groups, so where the cuts fall changes no result. */
#include <stdio.h>

#include "base/integer.h"
#include "base/log.h"
#include "loop/run.h"

static const double LAUNCH_SECONDS = 0.1;

/* What a light iteration is taken to cost a GPU until it has been timed. */
static const double LIGHT_SECONDS = 1e-10;

static bool prints_progress(void) {
    static atomic_int known;
    return system_switch("SHOAL_PROGRESS", &known);
}

static bool course_is_watched(const job *job) { return job->progress || prints_progress(); }

int course_show_progress(course *course, const job *job) {
    if (!course_is_watched(job) || course->is_trial) return 0;
    const double now = system_time();
    const bool is_last = course->done == course->total;
    if (!is_last && now - course->last_shown < LAUNCH_SECONDS / 2) return 0;
    if (prints_progress() && (!is_last || course->last_shown))
        fprintf(stderr, "\rshoal: %s:%d: %3.0f%%%s", job->site->file, job->site->line,
                100 * (double)course->done / (double)course->total, is_last ? "\n" : "");
    course->last_shown = now;
    if (!job->progress || !job->progress->function(course->done, course->total, job->progress->context) || is_last)
        return 0;
    return fail(SHOAL_ERROR_STOPPED, "the loop was stopped by its progress function, after %lld of %lld iterations",
                (long long)course->done, (long long)course->total);
}

typedef struct pace {
    int64_t wave;  /* the groups that fill the device once */
    int64_t grain; /* launches that must keep iterations in order take whole bands of tiles */
    int64_t most, groups;
    double group_iterations;
    bool is_timed;
} pace;

static int64_t groups_in(const pace *pace, double group_seconds) {
    const double groups = LAUNCH_SECONDS / group_seconds;
    return groups >= (double)pace->most ? pace->most : larger((int64_t)groups / pace->wave, 1) * pace->wave;
}

static pace choose_pace(const run *run) {
    const job *job = run->job;
    const course *course = run->course;
    const loop_plan *plan = &run->tiling.plan;
    const bool is_host = device_is_host(course->device);
    pace pace = {.wave = (int64_t)course->device->processors * (is_host ? 4 : 2048 / run->tiling.form.group),
                 .grain = job->first_count || job->has_lists ? tiling_band(&run->tiling) : 1,
                 .most = smaller(run->most_groups, run->tiling.groups),
                 .group_iterations = (double)job->iterations / (double)run->tiling.groups};

    /* A search counts a launch's iterations in 32 bits. CPU threads do not start tasks in order, so there it takes few.
     */
    if (job->first_count) pace.most = smaller(pace.most, (UINT32_MAX - 1) / (plan->height * plan->span));
    if (job->first_count && is_host) pace.most = smaller(pace.most, 8 * pace.wave);

    double seconds = is_host ? 0 : course->body->history.kernel_seconds;
    if (!seconds && !is_host && course->body->is_light) seconds = LIGHT_SECONDS;
    pace.groups = is_host && !course_is_watched(job) ? pace.most
                  : seconds                          ? groups_in(&pace, seconds * pace.group_iterations)
                                                     : pace.wave;
    pace.is_timed = !is_host && (!seconds || seconds * (double)job->iterations > LAUNCH_SECONDS / 2);
    return pace;
}

static void advise(const run *run) {
    const device *device = run->course->device;
    if (!device->is_gpu || run->job->iterations >= (int64_t)device->processors * 256) return;
    log_line("%s:%d: %lld iterations are too few to fill %s, which runs %lld threads at once: turn an inner loop into "
             "another range, or give the loop more work at a time",
             run->job->site->file, run->job->site->line, (long long)run->job->iterations, device->name,
             (long long)device->processors * 2048);
}

static int launch_once(run *run, const pace *pace, int64_t done, bool *must_repeat) {
    course *course = run->course;
    loop_plan *plan = &run->tiling.plan;
    const job *job = run->job;
    run->launch.first_group = done;
    run->launch.groups =
        smaller(larger(smaller(pace->groups, pace->most) / pace->grain, 1) * pace->grain, run->tiling.groups - done);
    if (job->first_count)
        plan->window = done / plan->chunks.value * plan->height * (job->iterations / plan->rows) +
                       done % plan->chunks.value * plan->span;
    const bool prints = course->body->effects & EFFECT_PRINTS;
    if (prints) fflush(stdout); /* a driver may print past the host's buffer */
    TRY(kernel_launch(run->kernel, &run->launch, job->first_count ? "a search" : "a loop"));
    int (*const meanwhile)(void *) = course->meanwhile;
    course->meanwhile = NULL;
    if (meanwhile) TRY(meanwhile(course->context));

    /* A long kernel that the host is about to wait for is slept through. */
    const bool is_awaited = job->first_count || job->has_numbers || run->can_fault || job->has_lists || !job->array;
    const double expected = course->body->history.kernel_seconds * pace->group_iterations * (double)run->launch.groups;
    if (pace->is_timed || prints || (is_awaited && expected > 5e-3)) TRY(device_doze(course->device));
    return report_read(run, must_repeat);
}

int run_launches(run *run) {
    course *course = run->course;
    pace pace = choose_pace(run);
    advise(run);
    const int64_t before = course->done;
    const bool is_clocked = pace.is_timed || pace.groups < run->tiling.groups;
    if (pace.is_timed) TRY(device_doze(course->device));
    const double start = is_clocked ? system_time() : 0;
    int64_t done = 0;
    for (double last = start; done < run->tiling.groups && !run->job->is_found && !course->has_given_up;) {
        bool must_repeat = false;
        TRY(launch_once(run, &pace, done, &must_repeat));
        if (must_repeat) {
            pace.most = smaller(pace.most, run->most_groups);
            continue;
        }
        done += run->launch.groups;
        if (!is_clocked || done == run->tiling.groups) continue;

        /* Later iterations may cost more than those timed so far, so launches grow by steps. */
        const double now = system_time();
        if (pace.is_timed || course_is_watched(run->job))
            pace.groups = smaller(groups_in(&pace, (now - last) / (double)run->launch.groups),
                                  4 * larger(run->launch.groups, pace.wave));
        last = now;
        course->has_given_up = course->deadline && now > course->deadline && !run->job->is_found;
        course->done = before + smaller((int64_t)((double)done * pace.group_iterations), run->job->iterations - 1);
        TRY(course_show_progress(course, run->job));
    }
    if (pace.is_timed)
        course->body->history.kernel_seconds = (system_time() - start) / ((double)done * pace.group_iterations);
    course->done = before + run->job->iterations;
    return 0;
}
