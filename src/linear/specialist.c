#include "linear/specialist.h"

#include <stdio.h>

#include "base/log.h"

static mutex loading = MUTEX_INITIAL;

static void reset_in_child(void) { mutex_reset(&loading); }

const char *specialist_lacks(const char *function) {
    static _Thread_local char problem[96];
    snprintf(problem, sizeof problem, "this release of it lacks %s", function);
    return problem;
}

int specialist_load(specialist *library, const device *device, const char *work) {
    static atomic_bool watches_forks;
    TRY(device_check(device));
    if (library->is_loaded) return 0;
    if (!atomic_exchange(&watches_forks, true)) system_on_fork(reset_in_child);
    mutex_lock(&loading);
    const double start = system_time();
    const bool is_needed = !library->is_loaded;
    const char *problem = is_needed ? library->load() : NULL;
    library->is_loaded = !problem;
    mutex_unlock(&loading);
    if (problem)
        return fail(SHOAL_ERROR_DEVICE, "%s on %s needs %s, which cannot be loaded (%s): %s", work, device->name,
                    library->name, problem, library->cure);
    if (is_needed) log_line("%s: loaded %s in %.1f ms", device->name, library->name, 1e3 * (system_time() - start));
    return 0;
}

/* On a CPU's OpenCL driver a library's kernels are waited for, as shoal's own are: see opencl.c. */
static int lend(device *device, native_work *work, void *context) {
    TRY(device_check(device));
    if (!device->backend->lend) return work(NULL, context);
    TRY(device->backend->lend(device, work, context));
    return device->is_gpu ? 0 : device_wait(device);
}

int specialist_call(device *device, native_work *work, void *context, bool can_repeat) {
    saved_error before;
    error_save(&before);
    const int status = lend(device, work, context);
    if (status != SHOAL_ERROR_MEMORY || !can_repeat || !buffer_reclaim(device)) return status;
    error_restore(&before);
    return lend(device, work, context);
}

int specialist_run(const specialist *library, device *device, const char *job, int64_t bytes, native_work *work,
                   void *context, bool can_repeat) {
    if (!log_is_on()) return specialist_call(device, work, context, can_repeat);
    TRY(device_wait(device));
    const double start = system_time();
    TRY(specialist_call(device, work, context, can_repeat));
    TRY(device_wait(device));
    log_line("%s: ran %s in %s: %.3f ms, on %s of data", device->name, job, library->name,
             1e3 * (system_time() - start), describe_size((uint64_t)bytes).string);
    return 0;
}

int specialist_fail(const specialist *library, const device *device, bool is_out_of_memory, int code) {
    if (is_out_of_memory)
        return fail(SHOAL_ERROR_MEMORY,
                    "%s has too little memory for %s: free arrays, work in pieces, or use another device", device->name,
                    library->name);
    return fail(SHOAL_ERROR_DEVICE,
                "%s failed on %s with its error %d: update it and the driver, or use another device", library->name,
                device->name, code);
}
