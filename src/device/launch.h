/* Kernels: finding or compiling one, and launching it. */
#ifndef DEVICE_LAUNCH_H
#define DEVICE_LAUNCH_H

#include "device/memory.h"

typedef struct kernel kernel;

/* Appends a kernel's whole source, prelude included. */
typedef int kernel_writer(const device *device, const void *context, text *source);

/* Finds the kernel that `key` stands for on this device. Only the first time does it call `write`, and only if the
   cache on disk lacks that source does it compile. The key must cover all that the source depends on. */
int kernel_find(device *device, const void *key, size_t key_length, kernel_writer *write, const void *context,
                kernel **found);

/* What the back end loaded. */
void *kernel_function(const kernel *kernel);

enum { LAUNCH_ARGUMENTS = 256 };

/* One run of a kernel over groups [first_group, first_group + groups). On the CPU a group is one task.
   It points to its arguments, which must outlive kernel_launch. */
typedef struct launch {
    int64_t first_group, groups;
    int group_size;
    bool is_backwards, is_alone; /* the CPU takes the last group first; and uses only the calling thread */
    uint64_t traffic;            /* the bytes that it reads and writes, for the log; 0 if unknown */
    int count;
    size_t bytes;
    void *values[LAUNCH_ARGUMENTS];
    uint32_t sizes[LAUNCH_ARGUMENTS];
} launch;

/* Every kernel's first argument is `first_group`; the rest are added in the order of its PARAMETERS. */
void launch_start(launch *launch, int64_t groups, int group_size);
void launch_add(launch *launch, const void *value, size_t size);
static inline void launch_add_buffer(launch *launch, const buffer *memory) {
    launch_add(launch, &memory->handle, sizeof memory->handle);
}

/* Fails if the device is lost, or cannot take the launch's arguments. */
int launch_check(const device *device, const launch *launch, const char *job);

/* Queues the launch, in several if the device's grids are too small. `job` names it in the log. */
int kernel_launch(const kernel *kernel, launch *launch, const char *job);

#endif
