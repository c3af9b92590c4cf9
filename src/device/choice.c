/* Which device a name stands for, which is current, and which `auto` takes. */
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "device/family.h"

static device *_Atomic named;   /* what shoal_use or SHOAL_DEVICE chose; NULL for auto */
static atomic_bool has_ordinal; /* its name picked one card, as "cuda:1" does */
static device *_Atomic best;    /* what auto found */
static atomic_bool has_chosen;  /* `named` is settled */

/* A forked child has lost its parent's cards. */
static void forget_best(void) { best = NULL; }

/* Opens a family's first GPU or, if that is allowed and it has none, its first device. The functions from here to
   `find` need the families' lock. */
static int open_preferred(family *family, bool needs_gpu, device **found) {
    TRY(family_list(family));
    for (int k = 0; k < family->count; k++)
        if (family->devices[k].is_gpu) return family_open(&family->devices[k], found);
    if (needs_gpu) return fail(SHOAL_ERROR_DEVICE, "%s has no GPU: install the card's driver", family->name);
    return family_open(&family->devices[0], found);
}

static int open_gpu(device **found) {
    if (!open_preferred(&families[FAMILY_CUDA], true, found)) return 0;
    saved_error cuda;
    error_save(&cuda);
    if (!open_preferred(&families[FAMILY_OPENCL], true, found)) return 0;
    return fail(SHOAL_ERROR_DEVICE, "no GPU can be used; the cpu device needs none\n  %s\n  %s", cuda.message,
                shoal_error());
}

/* The first usable family from `first` on. Only the lack of memory stops serial from opening. Without a C
   compiler serial has no kernels, so a CPU's OpenCL driver then comes before it. */
static int open_best(int first, device **found) {
    for (int k = first; k < FAMILY_SERIAL; k++) {
        if (!open_preferred(&families[k], k < FAMILY_CPU, found)) return 0;
        log_line("auto passes over %s: %s", families[k].name, shoal_error());
    }
    if (first <= FAMILY_OPENCL && !open_preferred(&families[FAMILY_OPENCL], false, found)) return 0;
    return open_preferred(&families[FAMILY_SERIAL], false, found);
}

static int open_by_name(const char *name, device **found) {
    if (strcmp(name, "auto") == 0) return open_best(FAMILY_CUDA, found);
    if (strcmp(name, "gpu") == 0) return open_gpu(found);
    for (family *family = families; family < families + FAMILIES; family++) {
        const size_t length = strlen(family->name);
        if (strncmp(name, family->name, length) != 0) continue;
        if (!name[length]) return open_preferred(family, false, found);
        if (family >= &families[FAMILY_CPU] || name[length] != ':' || !is_digit(name[length + 1])) continue;
        char *end;
        const long ordinal = strtol(name + length + 1, &end, 10);
        if (*end) continue;
        TRY(family_list(family));
        if (ordinal < family->count) return family_open(&family->devices[ordinal], found);
        return fail(SHOAL_ERROR_DEVICE, "there is no device %s: the last is %s (`shoal --devices` lists them)", name,
                    family->devices[family->count - 1].name);
    }
    return fail(SHOAL_ERROR_DEVICE, "unknown device '%s': use auto, gpu, cuda[:N], opencl[:N], cpu or serial", name);
}

static int find(const char *name, device **found) {
    static bool watches_forks;
    saved_error before;
    error_save(&before);
    mutex_lock(&families_lock);
    if (!watches_forks) system_on_fork(forget_best);
    watches_forks = true;
    const int status = open_by_name(name, found);
    mutex_unlock(&families_lock);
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
    family *family = &families[first->dialect == DIALECT_CUDA ? FAMILY_CUDA : FAMILY_OPENCL];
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
    for (int k = FAMILY_CUDA; k < FAMILY_CPU && !found; k++)
        if (families[k].count && families[k].devices->is_open && families[k].devices->is_gpu)
            found = families[k].devices;
    return found;
}

device *device_after(const device *failed) {
    device *found = NULL;
    saved_error before;
    error_save(&before);
    mutex_lock(&families_lock);
    open_best(failed->dialect == DIALECT_CUDA     ? FAMILY_OPENCL
              : failed->dialect == DIALECT_OPENCL ? FAMILY_CPU
                                                  : FAMILY_SERIAL,
              &found);
    mutex_unlock(&families_lock);
    if (found) error_restore(&before);
    return found;
}

int shoal_device_size(const char *name, int *is_gpu, int *processors) {
    device *found;
    TRY(device_open(name, &found, NULL));
    if (is_gpu) *is_gpu = found->is_gpu;
    if (processors) *processors = found->processors;
    return 0;
}
