#include "device/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "device/backend.h"

/* The devices that share a name, listed when the name is first needed. */
typedef struct family {
    const char *name;
    const backend *backend;
    char *problem;
    device *devices;
    atomic_int count;
    bool is_listed;
} family;

enum { CUDA, OPENCL, CPU, SERIAL, FAMILIES };
static family families[FAMILIES] = {
    [CUDA] = {.name = "cuda", .backend = &cuda_backend},
    [OPENCL] = {.name = "opencl", .backend = &opencl_backend},
    [CPU] = {.name = "cpu", .backend = &cpu_backend},
    [SERIAL] = {.name = "serial", .backend = &cpu_backend},
};

static mutex registry_lock = MUTEX_INITIAL;
static device *_Atomic named;   /* what shoal_use or SHOAL_DEVICE chose; NULL for auto */
static atomic_bool has_ordinal; /* its name picked one card, as "cuda:1" does */
static device *_Atomic best;    /* what auto found */
static atomic_bool has_chosen;  /* `named` is settled */
static _Thread_local const device *latest_job;

static char FORKED[] = "a forked child cannot use a driver that its parent started; fork first, or use the cpu device";

static void reset_in_child(void) {
    mutex_reset(&registry_lock);
    best = NULL;
    for (family *family = families; family < families + FAMILIES; family++)
        for (device *device = family->devices; device && device < family->devices + family->count; device++) {
            if (!mutex_try(&device->lock)) memset(device->idle, 0, sizeof device->idle); /* caught half-changed */
            mutex_reset(&device->lock);
            if (device_is_host(device)) continue;
            device->problem = FORKED;
            device->is_lost = true;
        }
}

static char *keep_message(void) {
    static char no_memory[] = "the host is out of memory";
    char *message = strdup(shoal_error());
    return message ? message : no_memory;
}

/* The functions from here to `find` need the registry's lock. */
static int list_family(family *family) {
    static bool watches_forks;
    if (!watches_forks) system_on_fork(reset_in_child);
    watches_forks = true;

    if (!family->is_listed) {
        int count = 0;
        bool is_gpu[FAMILY_CAPACITY] = {0};
        if (family->backend->list(FAMILY_CAPACITY, &count, is_gpu))
            family->problem = keep_message();
        else if (!(family->devices = calloc((size_t)count, sizeof(device))))
            return fail_host_memory();
        for (int k = 0; k < count && family->devices; k++) {
            device *made = &family->devices[k];
            *made = (device){.backend = family->backend,
                             .ordinal = k,
                             .dialect = family->backend->dialect,
                             .is_gpu = is_gpu[k],
                             .is_serial = family == &families[SERIAL]};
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

static int open_listed(device *device, struct device **found) {
    TRY(device_check(device));
    if (!device->is_open && !device->problem) {
        const double start = system_time();
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every device below a family's count has a back end */
        if (device->backend->open(device) || apply_memory_limit(device)) {
            device->problem = keep_message();
        } else {
            device->is_open = true;
            log_line("%s: opened %s in %.1f ms", device->name, device->model, 1e3 * (system_time() - start));
        }
    }
    if (!device->is_open) return fail(SHOAL_ERROR_DEVICE, "%s", device->problem);
    *found = device;
    return 0;
}

/* Opens a family's first GPU or, if that is allowed and it has none, its first device. */
static int open_preferred(family *family, bool needs_gpu, device **found) {
    TRY(list_family(family));
    for (int k = 0; k < family->count; k++)
        if (family->devices[k].is_gpu) return open_listed(&family->devices[k], found);
    if (needs_gpu) return fail(SHOAL_ERROR_DEVICE, "%s has no GPU: install the card's driver", family->name);
    return open_listed(&family->devices[0], found);
}

static int open_gpu(device **found) {
    if (!open_preferred(&families[CUDA], true, found)) return 0;
    saved_error cuda;
    error_save(&cuda);
    if (!open_preferred(&families[OPENCL], true, found)) return 0;
    return fail(SHOAL_ERROR_DEVICE, "no GPU can be used; the cpu device needs none\n  %s\n  %s", cuda.message,
                shoal_error());
}

/* The first usable family from `first` on. Only the lack of memory stops serial from opening. Without a C
   compiler serial has no kernels, so a CPU's OpenCL driver then comes before it. */
static int open_best(int first, device **found) {
    for (int k = first; k < SERIAL; k++) {
        if (!open_preferred(&families[k], k < CPU, found)) return 0;
        log_line("auto passes over %s: %s", families[k].name, shoal_error());
    }
    if (first <= OPENCL && !open_preferred(&families[OPENCL], false, found)) return 0;
    return open_preferred(&families[SERIAL], false, found);
}

static int open_by_name(const char *name, device **found) {
    if (strcmp(name, "auto") == 0) return open_best(CUDA, found);
    if (strcmp(name, "gpu") == 0) return open_gpu(found);
    for (family *family = families; family < families + FAMILIES; family++) {
        const size_t length = strlen(family->name);
        if (strncmp(name, family->name, length) != 0) continue;
        if (!name[length]) return open_preferred(family, false, found);
        if (family >= &families[CPU] || name[length] != ':' || !is_digit(name[length + 1])) continue;
        char *end;
        const long ordinal = strtol(name + length + 1, &end, 10);
        if (*end) continue;
        TRY(list_family(family));
        if (ordinal < family->count) return open_listed(&family->devices[ordinal], found);
        return fail(SHOAL_ERROR_DEVICE, "there is no device %s: the last is %s (`shoal --devices` lists them)", name,
                    family->devices[family->count - 1].name);
    }
    return fail(SHOAL_ERROR_DEVICE, "unknown device '%s': use auto, gpu, cuda[:N], opencl[:N], cpu or serial", name);
}

static int find(const char *name, device **found) {
    saved_error before;
    error_save(&before);
    mutex_lock(&registry_lock);
    const int status = open_by_name(name, found);
    mutex_unlock(&registry_lock);
    if (!status) error_restore(&before);
    return status;
}

int shoal_use(const char *name) {
    if (!name) return fail(SHOAL_ERROR_ARGUMENT, "the device's name is NULL: pass \"auto\" for the default");
    device *found = NULL;
    if (strcmp(name, "auto") != 0) TRY(find(name, &found));
    named = found;
    has_ordinal = strchr(name, ':') != NULL;
    has_chosen = true;
    return 0;
}

bool device_is_automatic(const char *name) {
    if (!name && !has_chosen) name = system_setting("SHOAL_DEVICE");
    if (!name && !has_chosen) has_chosen = true;
    return name ? strcmp(name, "auto") == 0 : !named;
}

int device_open(const char *name, device **found, bool *automatic) {
    if (!name && !has_chosen) {
        const char *setting = system_setting("SHOAL_DEVICE");
        const int status = shoal_use(setting ? setting : "auto");
        if (status) return fail(status, "SHOAL_DEVICE: %s", shoal_error());
    }
    *found = name ? NULL : named;
    const bool is_auto = name ? strcmp(name, "auto") == 0 : !*found;
    if (automatic) *automatic = is_auto;
    if (!is_auto) return name ? find(name, found) : device_check(*found);
    *found = best;
    if (*found && !(*found)->is_lost) return 0;
    TRY(find("auto", found));
    log_line("auto chooses %s, the best device present", (*found)->name);
    best = *found;
    return 0;
}

int device_open_turn(const char *name, int turn, device **found) {
    TRY(device_open(name, found, NULL));
    const device *first = *found;
    if (name ? strchr(name, ':') != NULL : has_ordinal) return 0;
    family *family = &families[first->dialect == DIALECT_CUDA ? CUDA : OPENCL];
    int count = 0;
    for (int k = 0; first->is_gpu && k < family->count; k++) count += family->devices[k].is_gpu;
    for (int k = 0, seen = 0; count && k < family->count; k++)
        if (family->devices[k].is_gpu && seen++ == turn % count) return find(family->devices[k].name, found);
    return 0;
}

const char *shoal_find_device(const char *name, int turn, const char **model) {
    device *found = NULL;
    const int status = turn < 0 ? fail(SHOAL_ERROR_ARGUMENT, "the turn is %d: count turns from 0", turn)
                                : device_open_turn(name, turn, &found);
    if (status || !found) return NULL;
    if (model) *model = found->model;
    return found->name;
}

/* Each is asked for by every small loop under auto, so it is kept. */
device *device_of_host(bool is_serial) {
    static device *_Atomic known[2];
    if (!known[is_serial]) {
        saved_error before;
        error_save(&before);
        device *found = NULL;
        if (!find(is_serial ? "serial" : "cpu", &found)) known[is_serial] = found;
        error_restore(&before);
    }
    return known[is_serial];
}

const device *device_found_by_auto(void) {
    const device *found = best;
    for (int k = CUDA; k < CPU && !found; k++)
        if (families[k].count && families[k].devices->is_open && families[k].devices->is_gpu)
            found = families[k].devices;
    return found;
}

device *device_after(const device *failed) {
    device *found = NULL;
    saved_error before;
    error_save(&before);
    mutex_lock(&registry_lock);
    open_best(failed->dialect == DIALECT_CUDA ? OPENCL : failed->dialect == DIALECT_OPENCL ? CPU : SERIAL, &found);
    mutex_unlock(&registry_lock);
    if (found) error_restore(&before);
    return found;
}

const char *shoal_list_device(int index, int *usable, const char **description) {
    static _Thread_local char line[ERROR_LENGTH];
    saved_error before;
    error_save(&before);
    mutex_lock(&registry_lock);
    const char *name = NULL;
    for (family *family = families; family < families + FAMILIES && index >= 0; family++) {
        const bool is_absent = list_family(family) != 0;
        const int entries = is_absent ? 1 : family->count;
        if (index < entries) {
            device *found = NULL;
            name = is_absent ? family->name : family->devices[index].name;
            if (!is_absent && !open_listed(&family->devices[index], &found))
                snprintf(line, sizeof line, "%s, %s", found->model, describe_size(found->memory).string);
            else
                snprintf(line, sizeof line, "%s", shoal_error());
            if (usable) *usable = found != NULL;
            if (description) *description = line;
        }
        index -= entries;
    }
    mutex_unlock(&registry_lock);
    error_restore(&before);
    return name;
}

int shoal_device_size(const char *name, int *is_gpu, int *processors) {
    device *found;
    TRY(device_open(name, &found, NULL));
    if (is_gpu) *is_gpu = found->is_gpu;
    if (processors) *processors = found->processors;
    return 0;
}

int device_check(const device *device) {
    return device->is_lost ? fail(SHOAL_ERROR_LOST, "%s is lost: %s", device->name, device->problem) : 0;
}

int device_lose(device *device, const char *cause) {
    static mutex lock = MUTEX_INITIAL;
    mutex_lock(&lock);
    if (!device->is_lost) {
        error_record(SHOAL_ERROR_LOST,
                     "%s. A subscript outside its array is the usual cause. Restart the program to "
                     "use this device again; other devices still work",
                     cause);
        device->problem = keep_message();
        device->is_lost = true;
    }
    mutex_unlock(&lock);
    return device_check(device);
}

int device_wait(device *device) {
    TRY(device_check(device));
    return device->backend->wait(device, NULL);
}

int device_doze(device *device) {
    if (device->backend->doze && !device->is_lost) device->backend->doze(device);
    return device_wait(device);
}

/* A device that is already known to be lost has no queue, and must not fail the waits for others. */
int shoal_sync(void) {
    int status = 0;
    for (family *family = families; family < &families[CPU]; family++)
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
    for (family *family = families; family < families + COUNT_OF(families); family++)
        for (int k = 0; k < family->count; k++)
            if (family->devices[k].is_open) buffer_reclaim(&family->devices[k]);
}
