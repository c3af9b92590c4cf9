/* Copies between ordinary host memory and buffers. Each returns when the host memory is ready for other use. */
#ifndef DEVICE_TRANSFER_H
#define DEVICE_TRANSFER_H

#include "device/memory.h"

int buffer_upload(buffer *to, size_t offset, const void *from, size_t bytes);
int buffer_download(const buffer *from, size_t offset, void *to, size_t bytes);

typedef struct transfer {
    const buffer *memory;
    size_t offset;
    void *host;
    size_t bytes;
    bool is_download;
} transfer;

/* Makes several copies on one device without waiting for its queue, which must hold no work that uses the buffers.
   Downloads are listed first, and see none of the uploads. */
int buffer_transfer_beside(const transfer *transfers, int count);

/* Copies between buffers that do not overlap, on any devices. */
int buffer_copy(const buffer *from, buffer *to, size_t bytes);

/* Makes a buffer on `target` that holds the first `bytes` of another. */
int buffer_clone(const buffer *from, size_t bytes, device *target, buffer **clone);

#endif
