/* Sharing memory and queues with other libraries. docs/native.md has examples.

                 memory            queue              context
   cuda          a device pointer  a cudaStream_t     the card's primary context, which CUDA's runtime uses too
   opencl        a cl_mem          a cl_command_queue shoal's cl_context
   cpu, serial   a plain pointer   none               none

   A `device` is named as for shoal_use, or is NULL for the current one. An array that is wrapped or exported keeps its
   memory until it is freed: every write goes there, and shoal_move refuses it. */
#ifndef SHOAL_NATIVE_H
#define SHOAL_NATIVE_H

#include "array.h"

typedef void shoal_release_function(void *context);

/* Makes an array of contiguous, row-major memory that is already on `device`, without copying it. On cuda and opencl it
   must start on a multiple of 16 bytes; a cl_mem must also be a whole buffer of shoal's context, whose size is rounded
   up to 16. On the CPU it must be aligned for its type. shoal writes nothing outside the elements.

   shoal_free waits for the device's queue, and then calls `release(context)`, unless that is NULL. The memory must last
   until then. If shoal_wrap fails it calls nothing. */
SHOAL_API shoal_array *shoal_wrap(const char *device, shoal_type type, int rank, const int64_t *shape, void *memory,
                                  shoal_release_function *release, void *context);

/* Gives an array's memory, valid until the array is freed. Work on it may still be queued: use it in shoal's queue, or
   after shoal_queue_before or shoal_sync. Work that any queue holds when the array is freed still completes; for that,
   on cuda, shoal_free waits for the whole card. */
SHOAL_API int shoal_export(const shoal_array *array, void **memory);

/* Gives a device's context and its queue, which last as long as the process; on the CPU both are NULL. Work that is put
   in that queue runs in order with shoal's. Either pointer may be NULL. */
SHOAL_API int shoal_queue_of(const char *device, void **context, void **queue);

/* Order shoal's queue against another of the same context, without making the host wait. On cuda, NULL is the default
   stream. On the CPU they do nothing.
   shoal_queue_after:  shoal's later work waits for all that `other` holds now. Call it before shoal uses the memory.
   shoal_queue_before: `other`'s later work waits for all that shoal has queued. Call it before the other library does.
 */
SHOAL_API int shoal_queue_after(const char *device, void *other);
SHOAL_API int shoal_queue_before(const char *device, void *other);

#endif
