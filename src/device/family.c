#include "device/family.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "device/backend.h"

family families[FAMILIES] = {
    [FAMILY_CUDA] = {.name = "cuda", .backend = &cuda_backend},
    [FAMILY_OPENCL] = {.name = "opencl", .backend = &opencl_backend},
    [FAMILY_CPU] = {.name = "cpu", .backend = &cpu_backend},
    [FAMILY_SERIAL] = {.name = "serial", .backend = &cpu_backend},
};

mutex families_lock = MUTEX_INITIAL;
static _Thread_local const device *latest_job;

static char FORKED[] = "a forked child cannot use a driver that its parent started; fork first, or use the cpu device";

static void reset_in_child(void) {
    mutex_reset(&families_lock);
    for (family *family = families; family < families + FAMILIES; family++)
        for (device *device = family->devices; device && device < family->devices + family->count; device++) {
            if (!mutex_try(&device->lock)) memset(device->idle, 0, sizeof device->idle); /* caught half-changed */
            mutex_reset(&device->lock);
            if (device_is_host(device)) continue;
            device->problem = FORKED;
            device->is_lost = true;
        }
}

int family_list(family *family) {
    static bool watches_forks;
    if (!watches_forks) system_on_fork(reset_in_child);
    watches_forks = true;

    if (!family->is_listed) {
        int count = 0;
        bool is_gpu[FAMILY_CAPACITY] = {0};
        if (family->backend->list(FAMILY_CAPACITY, &count, is_gpu))
            family->problem = error_keep();
        else if (!(family->devices = calloc((size_t)count, sizeof(device))))
            return fail_host_memory();
        for (int k = 0; k < count && family->devices; k++) {
            device *made = &family->devices[k];
            *made = (device){.backend = family->backend,
                             .ordinal = k,
                             .dialect = family->backend->dialect,
                             .is_gpu = is_gpu[k],
                             .is_serial = family == &families[FAMILY_SERIAL]};
            snprintf(made->name, sizeof made->name, device_is_host(made) ? "%s" : "%s:%d", family->name, k);
            mutex_reset(&made->lock);
            mutex_reset(&made->transfer_lock);
            family->count++;
        }
        family->is_listed = true;
    }
    return family->problem ? fail(SHOAL_ERROR_DEVICE, "%s", family->problem) : 0;
}

/* SHOAL_MEMORY_LIMIT is a number of bytes, with an optional K, M or G. */
static int apply_memory_limit(device *device) {
    device->most_idle_bytes = device->memory / 4; /* of the whole, since the rest is left for other programs */
    const char *setting = system_setting("SHOAL_MEMORY_LIMIT");
    if (!setting) return 0;
    char *unit;
    double limit = system_read_double(setting, &unit);
    const char *const units = "kmg", *found = *unit ? strchr(units, *unit | 32) : NULL;
    if (!(limit > 0) || (*unit && (!found || unit[1])))
        return fail(SHOAL_ERROR_DEVICE, "SHOAL_MEMORY_LIMIT is '%s': write a size such as 512M or 8G", setting);
    if (found) limit *= (double)(1 << 10 * (found - units + 1));
    if (limit < (double)device->memory) device->memory = (uint64_t)limit;
    return 0;
}

int family_open(device *device, struct device **found) {
    TRY(device_check(device));
    if (!device->is_open && !device->problem) {
        const double start = system_time();
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every device below a family's count has a back end */
        if (device->backend->open(device) || apply_memory_limit(device)) {
            device->problem = error_keep();
        } else {
            device->is_open = true;
            log_line("%s: opened %s in %.1f ms", device->name, device->model, 1e3 * (system_time() - start));
        }
    }
    if (!device->is_open) return fail(SHOAL_ERROR_DEVICE, "%s", device->problem);
    *found = device;
    return 0;
}

const char *shoal_list_device(int index, int *usable, const char **description) {
    static _Thread_local char line[ERROR_LENGTH];
    saved_error before;
    error_save(&before);
    mutex_lock(&families_lock);
    const char *name = NULL;
    for (family *family = families; family < families + FAMILIES && index >= 0; family++) {
        const bool is_absent = family_list(family) != 0;
        const int entries = is_absent ? 1 : family->count;
        if (index < entries) {
            device *found = NULL;
            name = is_absent ? family->name : family->devices[index].name;
            if (!is_absent && !family_open(&family->devices[index], &found))
                snprintf(line, sizeof line, "%s, %s", found->model, describe_size(found->memory).string);
            else
                snprintf(line, sizeof line, "%s", shoal_error());
            if (usable) *usable = found != NULL;
            if (description) *description = line;
        }
        index -= entries;
    }
    mutex_unlock(&families_lock);
    error_restore(&before);
    return name;
}

/* A device that is already known to be lost has no queue, and must not fail the waits for others. */
int shoal_sync(void) {
    int status = 0;
    for (family *family = families; family < &families[FAMILY_CPU]; family++)
        for (int k = 0; k < family->count; k++) {
            device *device = &family->devices[k];
            const bool matters = device->is_open && (!device->is_lost || device == latest_job);
            if (matters && device_wait(device)) status = shoal_error_code();
        }
    return status;
}

void device_note_job(const device *device) { latest_job = device; }
const char *shoal_last_device(void) { return latest_job ? latest_job->name : ""; }

void shoal_trim(void) {
    for (family *family = families; family < families + FAMILIES; family++)
        for (int k = 0; k < family->count; k++)
            if (family->devices[k].is_open) buffer_reclaim(&family->devices[k]);
}
