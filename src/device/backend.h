/* A back end moves bytes and launches code. It knows no operation. Any thread may call it. */
#ifndef DEVICE_BACKEND_H
#define DEVICE_BACKEND_H

#include "device/device.h"
#include "device/launch.h"

/* A copy that is BESIDE the queue goes in a second one, so that it overlaps running kernels. One that is WITHIN a GPU
   takes another buffer's handle in place of host memory, and is only queued. */
typedef enum direction { TO_DEVICE = 0, TO_HOST = 1, BESIDE = 2, WITHIN = 4 } direction;

/* Pinned host memory, and a mark in the queue behind the latest copy that used it. */
typedef struct stage {
    void *memory, *mark;
} stage;

/* The driver's own handles, for a vendor's library to queue work with. CUDA has no `device`, and the CPU none. */
typedef struct native {
    void *device, *context, *queue;
} native;
typedef int native_work(const native *, void *context);

typedef struct backend {
    dialect dialect;

    /* Loads the driver, and says of each of up to `capacity` devices whether it is a GPU. No device is an error. */
    int (*list)(int capacity, int *count, bool *is_gpu);
    int (*open)(device *);

    /* Running out of memory returns SHOAL_ERROR_MEMORY without a message, since the pool may yet recover. */
    int (*allocate)(device *, size_t bytes, void **handle);
    void (*release)(device *, void *handle);

    /* Gives a stage its memory, or returns false. NULL where pinning gains nothing. */
    bool (*pin)(device *, size_t bytes, stage *);

    /* Copies in queue order. Without a stage it returns when `host` is ready for other use. With the stage that
       `host` lies in, it may return at once. */
    int (*copy)(device *, direction, void *handle, size_t offset, void *host, size_t bytes, stage *);

    /* Waits for a stage's latest copy or, with NULL, for the whole queue. */
    int (*wait)(device *, stage *);

    /* Returns when the queue is empty or has failed, sleeping meanwhile: drivers wait by spinning. May be NULL. */
    void (*doze)(device *);

    /* Source to a binary that can be cached; a binary to its function `entry`. */
    int (*compile)(device *, const char *source, text *binary);
    int (*load)(device *, const char *binary, size_t length, void **function);

    int (*launch)(device *, void *function, const launch *);

    /* Calls `work` with the device's context current, and gives its status. NULL on the CPU. */
    int (*lend)(device *, native_work *work, void *context);
} backend;

extern const backend cuda_backend, opencl_backend, cpu_backend;

/* Serial loops need no compiler, so that device looks for one only before its first kernel. */
int cpu_prepare(device *device);

/* The compute capabilities of the P100, V100, A100, H100 and B200. The cards between have a 32nd of the rate, or less.
 */
static inline bool nvidia_has_fast_doubles(int major, int minor) { return major >= 6 && major <= 10 && minor == 0; }

/* Fails with the lines of a compiler's log that state errors. */
int fail_to_compile(const device *device, const char *log);

#endif
