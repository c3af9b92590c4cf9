/* Memory and queues that another library uses too. */
#ifndef DEVICE_FOREIGN_H
#define DEVICE_FOREIGN_H

#include "device/backend.h"

/* Makes a buffer of another's memory, or refuses memory that kernels could not read safely. `alignment` is what the
   host needs for its elements. */
int buffer_wrap(device *device, void *handle, uint64_t bytes, size_t alignment, buffer **wrapped);

/* As buffer_release, for a buffer that may be wrapped or exported. It leaves the caller's last error alone. */
void buffer_release_shared(buffer *released);

/* The device's handles; all NULL on the CPU. */
int device_handles(device *device, native *handles);

/* Makes later work in one queue wait for what another holds now. One of them is the device's own. */
int device_order(device *device, void *other, bool is_other_first);

#endif
