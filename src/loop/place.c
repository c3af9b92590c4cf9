#include "loop/place.h"

#include <stdio.h>

#include "base/log.h"
#include "loop/choose.h"
#include "loop/parallel.h"

/* A loop over arrays runs where they are. */
static int find_named(const job *job, device **found) {
    if (!job->array && job->team) return device_open_turn(job->device_name, job->team->rank_on_machine, found);
    if (!job->array) return device_open(job->device_name, found, NULL);
    device *home = *found = array_device(job->array->data);
    if (!job->device_name || device_is_automatic(job->device_name)) return 0;
    TRY(device_open(job->device_name, found, NULL));
    if (*found == home || (device_is_host(*found) && device_is_host(home))) return 0;
    return fail(SHOAL_ERROR_DEVICE,
                "the loop is to run on %s, but `%s` is on %s: move it with shoal_move, or leave on() out",
                (*found)->name, job->array->name, home->name);
}

static int find_at(venue venue, device **found) {
    *found = venue == ON_GPU ? NULL : device_of_host(venue == ON_SERIAL);
    return *found ? 0 : device_open("auto", found, NULL);
}

static int run_on(const placement *placement, body *body, job *job, double patience, course *course) {
    const double start = system_time();
    *course = (struct course){placement->device,
                              body,
                              {.checks = placement->checks, .shuffles = placement->is_compared},
                              .deadline = patience ? start + patience : 0};
    TRY(parallel_run(course, job));
    if (course->has_given_up) return 0;
    if (placement->is_weighed)
        choose_remember(body, job,
                        placement->device->is_serial ? ON_SERIAL
                        : placement->device->is_gpu  ? ON_GPU
                                                     : ON_CPU,
                        system_time() - start - course->setup_seconds);
    return course_show_progress(course, job);
}

/* A loop from text has no serial copy, so on a host with no C compiler nothing comes after the last GPU. */
static bool is_last_resort(const placement *placement) {
    if (placement->has_serial_copy || device_of_host(false)) return false;
    const device *next = device_after(placement->device);
    return !next || next->is_serial;
}

/* Tries each device in turn, down to serial's copy. `cause` gets the first one's reason for passing the loop on. Only
   a kernel can check subscripts, so for that serial tries one first. */
static int run_anywhere(placement *placement, body *body, job *job, double patience, saved_error *cause) {
    for (device **device = &placement->device; *device;) {
        const unsigned dialect = 1u << (*device)->dialect;
        const bool is_last = (*device)->is_serial, has_copy = is_last && placement->has_serial_copy;
        if (has_copy ? placement->checks && !(body->refused & dialect) : is_last || !(body->refused & dialect)) {
            course course;
            const int status = run_on(placement, body, job, patience, &course);
            patience = 0;
            if (!status && course.has_given_up) {
                TRY(find_at(ON_GPU, device));
                log_line("%s:%d: the search is long, and starts again on %s", job->site->file, job->site->line,
                         (*device)->name);
                continue;
            }
            if (!status || course.has_begun || (is_last && !has_copy) || is_last_resort(placement) ||
                (!is_last && status != SHOAL_ERROR_COMPILE && status != SHOAL_ERROR_MEMORY))
                return status;
            if (status != SHOAL_ERROR_MEMORY) body->refused |= dialect;
            if (!cause->code) error_save(cause);
        }
        placement->needs_serial_copy = has_copy;
        if (has_copy) return 0;
        *device = device_after(*device);
    }
    return shoal_error_code();
}

static void warn(body *body, const job *job, const device *device, const char *cause) {
    if (!atomic_exchange(&body->has_warned, true))
        fprintf(stderr, "shoal: %s:%d: warning: this loop runs on %s, because %s\n", job->site->file, job->site->line,
                device->name, cause);
}

static int run_automatically(placement *placement, body *body, job *job, double patience) {
    saved_error before, cause;
    error_save(&before);
    cause.code = SHOAL_OK;
    TRY(run_anywhere(placement, body, job, patience, &cause));
    if (cause.code) warn(body, job, placement->device, cause.message);
    error_restore(&before);
    return 0;
}

/* Ranks that each weighed their own share could end on different kinds of device, so they take the best present. */
static choice choose(const placement *placement, body *body, const job *job, bool is_automatic) {
    if (is_automatic && placement->hazards.dependence)
        return (choice){ON_SERIAL, "its iterations depend on each other", 0};
    if (job->array) return (choice){ON_GPU, "its arrays are there", 0};
    if (placement->is_weighed) return choose_venue(body, job, placement->has_serial_copy);
    if (is_automatic && !job->iterations) return (choice){ON_SERIAL, "it is empty", 0};
    return (choice){ON_GPU, is_automatic ? "it is the best present" : "it is named", 0};
}

/* Only one process's serial device keeps the order of iterations. */
static int check_order(const placement *placement, body *body, const job *job, bool is_automatic) {
    if (!placement->hazards.dependence) return 0;
    char cause[ERROR_LENGTH];
    hazards_describe(&placement->hazards, cause, sizeof cause);
    if (placement->is_compared) return fail(SHOAL_ERROR_CHECK, "%s", cause);
    if (!placement->device->is_serial || job->team) return fail(SHOAL_ERROR_COMPILE, "%s", cause);
    if (is_automatic) warn(body, job, placement->device, cause);
    return 0;
}

int place_and_run(placement *placement, body *body, job *job, const struct job *original) {
    const bool is_automatic = device_is_automatic(job->device_name);
    placement->needs_serial_copy = false;
    placement->is_compared = job != original;
    placement->is_weighed =
        is_automatic && !original->array && !job->team && !placement->is_compared && job->iterations;
    const choice choice = choose(placement, body, original, is_automatic);
    TRY(choice.venue == ON_GPU ? find_named(original, &placement->device) : find_at(choice.venue, &placement->device));
    log_line("%s:%d: %lld %s to %s, because %s", job->site->file, job->site->line, (long long)job->iterations,
             job->iterations == 1 ? "iteration goes" : "iterations go", placement->device->name, choice.reason);
    TRY(check_order(placement, body, job, is_automatic));

    course course;
    int status = 0;
    if (job->iterations)
        status = is_automatic || placement->device->is_serial ? run_automatically(placement, body, job, choice.patience)
                                                              : run_on(placement, body, job, 0, &course);
    if (!status) device_note_job(placement->device);
    return status;
}
