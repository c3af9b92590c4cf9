/* Source text at run time: loops from text, and group kernels. docs/kernels.md has both languages.

   These functions return failures, and never abort. Any thread may call them. shoal.h does not include this file. */
#ifndef SHOAL_KERNEL_H
#define SHOAL_KERNEL_H

#include "array.h"

/* What a name in a loop's clauses stands for: `count` elements of `type` at `data`, or else an `array`. A number or
   a result variable is one element. The loop writes through `data` if its clause is an output. */
typedef struct shoal_argument {
    const char *name;
    shoal_type type;
    const void *data;
    int64_t count;
    const shoal_array *array;
} shoal_argument;

typedef enum shoal_loop_option {
    /* A subscript outside its array is an error, not a fault. docs/kernels.md has the limits. */
    SHOAL_CHECK_SUBSCRIPTS = 1
} shoal_loop_option;

/* Runs the loop that shoal_for((clauses), { body }) would. `shared` holds types, constant tables and functions for
   the body, or is NULL. `options` is 0, or shoal_loop_options joined by `|`. Arguments that no clause names are
   ignored. Each distinct set of texts and types is compiled once, and is kept until the process ends. */
SHOAL_API int shoal_run_loop(const char *clauses, const char *body, const char *shared, int argument_count,
                             const shoal_argument *arguments, int options);

/* A group kernel, compiled for one device and one size of group. */
typedef struct shoal_kernel shoal_kernel;

/* Compiles the function `SHOAL_KERNEL void name(...)` of `source`, or finds it in the cache. `defines` is NULL or a
   list such as "T=float; N=1024". `group_size` is a multiple of 32. `device` is a CUDA or OpenCL device, named as for
   shoal_use, or NULL for the current one. The caller frees the kernel. */
SHOAL_API shoal_kernel *shoal_kernel_create(const char *source, const char *name, const char *defines, int group_size,
                                            const char *device);

/* Queues `groups` groups, of 2^30 threads at most in all. A pointer parameter takes an array of its type on the
   kernel's device; any other takes a number that its type can hold. Subscripts are not checked. Given a NULL kernel or
   array, it fails and leaves shoal_error() alone. */
SHOAL_API int shoal_kernel_launch(const shoal_kernel *kernel, int64_t groups, int argument_count,
                                  const shoal_value *arguments);

/* Frees a kernel. Its queued launches still complete. NULL is ignored. */
SHOAL_API void shoal_kernel_free(shoal_kernel *kernel);

/* How many multiprocessors a device has, and the most threads that its groups may have. Either pointer may be NULL.
   `device` is as for shoal_kernel_create, and it fails as that would on one that has no groups. */
SHOAL_API int shoal_kernel_limits(const char *device, int *processors, int *largest_group);

/* How many bytes of local memory a group may declare on a device, the share of calls across the group included. It
   fails as shoal_kernel_limits does. */
SHOAL_API int shoal_kernel_local_memory(const char *device, int64_t *bytes);

/* A list of launches on one device, which costs less to queue again than the launches would one by one. */
typedef struct shoal_recording shoal_recording;

/* Makes an empty recording, which the caller frees. */
SHOAL_API shoal_recording *shoal_recording_create(void);

/* Checks a launch as shoal_kernel_launch does, and appends it without running it. Numbers are copied, and the kernel
   may be freed. Arrays are not copied, and cannot move to another device until the recording is freed. On failure the
   recording is as it was. Given a NULL recording, kernel or array, it fails and leaves shoal_error() alone. */
SHOAL_API int shoal_recording_add(shoal_recording *recording, const shoal_kernel *kernel, int64_t groups,
                                  int argument_count, const shoal_value *arguments);

/* Queues the launches in order, `times` times over. If one of their arrays has been freed, it fails and queues
   none. */
SHOAL_API int shoal_recording_replay(shoal_recording *recording, int64_t times);

/* Frees a recording. Its queued replays still complete. NULL is ignored. */
SHOAL_API void shoal_recording_free(shoal_recording *recording);

#endif
