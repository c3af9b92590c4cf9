/* Errors and devices. Any thread may call any function. */
#ifndef SHOAL_CORE_H
#define SHOAL_CORE_H

#define SHOAL_VERSION "0.1.0"

#ifndef _WIN32
#define SHOAL_VISIBLE_ __attribute__((visibility("default")))
#elif defined(SHOAL_EXPORTS)
#define SHOAL_VISIBLE_ __declspec(dllexport)
#else
#define SHOAL_VISIBLE_ __declspec(dllimport)
#endif
#ifdef __cplusplus
#define SHOAL_API extern "C" SHOAL_VISIBLE_
#else
#define SHOAL_API SHOAL_VISIBLE_
#endif

/* A function that fails returns NULL or one of these codes, and leaves a message for shoal_error(). */
typedef enum shoal_status {
    SHOAL_OK = 0,
    SHOAL_ERROR_ARGUMENT = 1, /* a null pointer, a negative size, a name that is not bound */
    SHOAL_ERROR_DEVICE = 2,   /* the device is unknown, absent or lacks something that it needs */
    SHOAL_ERROR_LOST = 3,     /* the device faulted, and is unusable until the process restarts */
    SHOAL_ERROR_MEMORY = 4,   /* the device or the host has too little memory */
    SHOAL_ERROR_COMPILE = 5,  /* the device cannot compile this work, or keep its meaning; another may */
    SHOAL_ERROR_SYNTAX = 6,   /* a formula, or other text, cannot be read */
    SHOAL_ERROR_TYPE = 7,     /* an operation does not apply to a type */
    SHOAL_ERROR_SHAPE = 8,    /* shapes, counts or axes do not match */
    SHOAL_ERROR_VALUE = 9,    /* a value does not fit its type or its use */
    SHOAL_ERROR_LOOP = 10,    /* a loop breaks a rule that holds on every device */
    SHOAL_ERROR_LIMIT = 11,   /* a stated limit of size or nesting is exceeded */
    SHOAL_ERROR_CHECK = 12,  /* a subscript or an assertion failed, or a loop's outputs differ from the serial loop's */
    SHOAL_ERROR_STOPPED = 13 /* a progress function, or a stream's `read`, returned non-zero */
} shoal_status;

/* The library's version, which may be later than this header's SHOAL_VERSION. */
SHOAL_API const char *shoal_version(void);

/* The message and the code of the calling thread's latest failure: "" and 0 before the first.
   Success changes neither. The text stays valid until the thread's next failure. */
SHOAL_API const char *shoal_error(void);
SHOAL_API int shoal_error_code(void);

/* Chooses the process's device for new arrays and for loops over host memory: "auto", "gpu", "cuda[:N]",
   "opencl[:N]", "cpu" or "serial". It overrides SHOAL_DEVICE. On failure the earlier choice stands. */
SHOAL_API int shoal_use(const char *device);

/* Starts the device that a name stands for, or with NULL the current one, and returns its full name, such as "cuda:1".
   Where the name leaves a choice of GPUs, turns 0, 1, 2 and so on take them in rotation, for processes that share a
   machine. `*model` gets its model, unless the pointer is NULL. Both texts last until the process ends. It returns
   NULL if the device cannot be used. */
SHOAL_API const char *shoal_find_device(const char *device, int turn, const char **model);

/* Adds a folder in which to look for NVRTC, cuBLAS and cuFFT, for a program that brings its own. Folders are searched
   in the order added, after the loader's path and before the CUDA toolkit. Call it before the first use of a device. */
SHOAL_API int shoal_add_cuda_folder(const char *folder);

/* Waits until every device has finished its queue, and reports a fault that queued work met. */
SHOAL_API int shoal_sync(void);

/* Gives back the memory that shoal keeps for reuse on every device, and its FFT plans. It does so by itself before it
   would run out; call this to make room for another library or program. */
SHOAL_API void shoal_trim(void);

/* The name of the device that ran the calling thread's latest loop or formula, or "" before the first. */
SHOAL_API const char *shoal_last_device(void);

/* Describes the devices one by one, from index 0, starting each. Returns the name, or NULL after the last.
   `*usable` gets 1 or 0. `*description` gets the model, or what is missing; that text stays valid until the
   thread's next call. Either pointer may be NULL. */
SHOAL_API const char *shoal_list_device(int index, int *usable, const char **description);

/* For sizing work: whether a device is a GPU, which an OpenCL driver for the CPU is not, and how many multiprocessors
   it has, or else threads. `device` is named as for shoal_use, or is NULL for the current one. Either pointer may be
   NULL. */
SHOAL_API int shoal_device_size(const char *device, int *is_gpu, int *processors);

/* Turns on or off the lines on standard error that say where each job ran, why, and how long each phase took.
   It overrides SHOAL_LOG. While they are on, every job is waited for. */
SHOAL_API void shoal_log(int on);

/* Whether the log, while it is on, also has each kernel's whole source, before the kernel's first run in this process.
   It overrides SHOAL_LOG_SOURCE. */
SHOAL_API void shoal_log_source(int on);

#endif
