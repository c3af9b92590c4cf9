/* Device memory, from a pool. A device's queue is in order, so a released buffer may be reused at once. */
#ifndef DEVICE_MEMORY_H
#define DEVICE_MEMORY_H

#include "device/device.h"

/* A GPU's kernels read whole aligned vectors, up to VECTOR_ALIGNMENT bytes long, that begin inside a buffer. They write
   them too, but only as the results of algorithms, in buffers from the pool: its sizes are multiples of BUFFER_GRAIN.
 */
enum { VECTOR_ALIGNMENT = 16, BUFFER_GRAIN = 512 };

/* Who else knows of a buffer's memory: see foreign.h. */
typedef enum sharing { PRIVATE, EXPORTED, WRAPPED } sharing;

typedef struct buffer {
    device *device;
    void *handle;
    uint64_t bytes;
    struct buffer *next_idle;
    _Atomic sharing sharing; /* threads that only read an array may export it at once */
    void (*release)(void *), *release_context;
} buffer;

int buffer_acquire(device *device, uint64_t bytes, buffer **acquired);

/* Gives the driver back all that is kept only to save time: idle buffers, and what `device->shed` frees. False if
   there was none. buffer_acquire does this before it fails. */
bool buffer_reclaim(device *device);

/* How much more the device can hold, as far as shoal knows. */
uint64_t buffer_room(device *device);

/* NULL is ignored. */
void buffer_release(buffer *released);

/* Gives a buffer back to the driver, and not to the pool. */
void buffer_discard(buffer *discarded);

/* The device's 32-bit counters, which every kernel finds at 0 and must leave at 0. */
enum { DEVICE_COUNTERS = 8192 };
int buffer_of_counters(device *device, buffer **counters);

#endif
