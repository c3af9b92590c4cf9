/* Devices: what one is, and how one is chosen. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include <stdatomic.h>

#include "base/system.h"
#include "base/text.h"

typedef enum dialect { DIALECT_CUDA, DIALECT_OPENCL, DIALECT_CPU } dialect;

enum { FAMILY_CAPACITY = 16, POOL_CLASSES = 64, KERNEL_BUCKETS = 256 };

typedef struct device {
    /* Set when the device is listed. */
    const struct backend *backend;
    int ordinal;
    char name[24];
    dialect dialect;
    bool is_gpu, is_serial;

    /* Set by the back end when it opens the device. */
    char model[128];
    text identity; /* everything but the source that a compiled kernel depends on */
    int processors, largest_group;
    uint64_t memory, largest_buffer;
    uint64_t local_memory;              /* the most that a group may declare */
    size_t argument_bytes;              /* the most that one launch may pass */
    bool has_doubles, has_fast_doubles; /* fast: half the rate of floats */
    bool has_warps; /* NVIDIA's: threads that trade registers, and groups that may wait for those that have started */
    void *state;

    atomic_bool is_open, is_lost;
    char *problem; /* why it could not be opened, or how it was lost */

    mutex lock; /* over the pool and the table of kernels */
    struct buffer *idle[POOL_CLASSES];
    uint64_t idle_bytes, held_bytes, most_idle_bytes;
    struct kernel *_Atomic kernels[KERNEL_BUCKETS];
    struct buffer *_Atomic counters;
    bool (*_Atomic shed)(struct device *); /* frees what is cached outside the pool, and says if there was any */

    mutex transfer_lock;
    struct stage *stages;
} device;

/* Whether a buffer's handle is a host pointer. */
static inline bool device_is_host(const device *device) { return device->dialect == DIALECT_CPU; }

/* Opens the device of that name, or with NULL the current one. `*automatic`, if given, says whether `auto` chose. */
int device_open(const char *name, device **found, bool *automatic);

/* Whether that name, or with NULL the current choice, is `auto`. It opens nothing. */
bool device_is_automatic(const char *name);

/* As device_open, but where the name leaves a choice of GPUs, processes that share a machine take them in turn. */
int device_open_turn(const char *name, int turn, device **found);

/* cpu or serial; NULL if it cannot be used. It records no error. */
device *device_of_host(bool is_serial);

/* The device that `auto` would give without starting anything, or NULL if it has yet to look. */
const device *device_found_by_auto(void);

/* The device that `auto` tries when `failed` cannot compile a loop: another kind of GPU, then cpu, then serial. */
device *device_after(const device *failed);

/* Fails if the device is lost. */
int device_check(const device *device);

/* For back ends: records a fault, after which every call to the device fails. Returns SHOAL_ERROR_LOST. */
int device_lose(device *device, const char *cause);

/* Both wait for the device's queue: the first as promptly as it can, the second without keeping a core busy. */
int device_wait(device *device);
int device_doze(device *device);

/* Records the answer to shoal_last_device(). */
void device_note_job(const device *device);

#endif
