/* A driver copies unpinned memory through one thread, at a fraction of the bus's speed. Here several threads do it
   instead, each through two pinned stages, so that one fills while the other travels. */
#include "device/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/log.h"
#include "base/workers.h"
#include "device/backend.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* On an H100 with 16 cores, pieces of 1 MiB or of 4 MiB lose a quarter of the download rate, and 16 lanes gain nothing.
 */
enum {
    PIECE = 2 << 20,
    LANES = 12,
    STAGED_FROM = 4 * PIECE /* below this, pinning and waking threads cost more than they save */
};

/* Writes without first reading the destination into the cache, which makes downloads half as fast again. */
static void copy_past_cache(char *to, const char *from, size_t bytes) {
    size_t at = 0;
#ifdef __SSE2__
    at = (size_t)smaller((int64_t)(-(uintptr_t)to % 64), (int64_t)bytes);
    memcpy(to, from, at);
    for (; at + 64 <= bytes; at += 64)
        for (size_t k = at; k < at + 64; k += 16)
            _mm_stream_si128((__m128i *)(to + k), _mm_loadu_si128((const __m128i *)(from + k)));
    _mm_sfence();
#endif
    memcpy(to + at, from + at, bytes - at);
}

typedef struct transfer {
    device *device;
    direction direction;
    void *handle;
    size_t offset, bytes;
    char *host;
    atomic_size_t next;
    atomic_int status;
    saved_error error;
} transfer;

typedef struct piece {
    size_t at, bytes;
} piece;

static piece take_piece(transfer *job) {
    const size_t at = atomic_fetch_add(&job->next, PIECE);
    if (at >= job->bytes || job->status) return (piece){0, 0};
    return (piece){at, job->bytes - at < PIECE ? job->bytes - at : PIECE};
}

static int queue_piece(transfer *job, piece piece, stage *stage) {
    return job->device->backend->copy(job->device, job->direction, job->handle, job->offset + piece.at, stage->memory,
                                      piece.bytes, stage);
}

static int upload_pieces(transfer *job, stage *pair) {
    int turn = 0;
    for (piece next = take_piece(job); next.bytes; next = take_piece(job), turn ^= 1) {
        TRY(job->device->backend->wait(job->device, &pair[turn]));
        memcpy(pair[turn].memory, job->host + next.at, next.bytes);
        TRY(queue_piece(job, next, &pair[turn]));
    }
    for (turn = 0; turn < 2 && job->direction & BESIDE; turn++)
        TRY(job->device->backend->wait(job->device, &pair[turn]));
    return 0;
}

static int download_pieces(transfer *job, stage *pair) {
    piece arriving = {0, 0};
    for (int turn = 0; turn < 2; turn++)
        TRY(job->device->backend->wait(job->device, &pair[turn])); /* for an upload in the other queue */
    for (int turn = 0;; turn ^= 1) {
        const piece next = take_piece(job);
        if (next.bytes) TRY(queue_piece(job, next, &pair[turn]));
        if (arriving.bytes) {
            TRY(job->device->backend->wait(job->device, &pair[turn ^ 1]));
            copy_past_cache(job->host + arriving.at, pair[turn ^ 1].memory, arriving.bytes);
        }
        if (!next.bytes) return 0;
        arriving = next;
    }
}

static void run_lane(void *context, int64_t lane) {
    transfer *job = context;
    stage *pair = &job->device->stages[2 * lane];
    const int status = job->direction & TO_HOST ? download_pieces(job, pair) : upload_pieces(job, pair);
    int none = 0;
    if (status && atomic_compare_exchange_strong(&job->status, &none, status)) error_save(&job->error);
}

/* Returns how many of the wanted lanes have both their stages. */
static int pin_lanes(device *device, int wanted) {
    if (!device->stages) device->stages = calloc((size_t)2 * LANES, sizeof(stage));
    if (!device->stages) return 0;
    for (int k = 0; k < 2 * wanted; k++)
        if (!device->stages[k].memory && !device->backend->pin(device, PIECE, &device->stages[k])) return k / 2;
    return wanted;
}

static int copy_staged(device *device, direction direction, void *handle, size_t offset, void *host, size_t bytes) {
    const int lanes = pin_lanes(device, (int)smaller(smaller(LANES, workers_count()), (int64_t)(bytes / PIECE)));
    if (!lanes) return device->backend->copy(device, direction, handle, offset, host, bytes, NULL);
    transfer job = {
        .device = device, .direction = direction, .handle = handle, .offset = offset, .bytes = bytes, .host = host};
    workers_run(lanes, run_lane, &job);
    if (job.status) error_restore(&job.error);
    return job.status;
}

static int copy(const buffer *memory, direction direction, size_t offset, void *host, size_t bytes) {
    device *device = memory->device;
    TRY(device_check(device));
    if (!bytes) return 0;
    const double start = log_is_on() ? system_time() : 0;
    int status;
    if (bytes < STAGED_FROM || !device->backend->pin) {
        status = device->backend->copy(device, direction, memory->handle, offset, host, bytes, NULL);
    } else {
        mutex_lock(&device->transfer_lock);
        status = copy_staged(device, direction, memory->handle, offset, host, bytes);
        mutex_unlock(&device->transfer_lock);
    }
    if (!status && log_is_on())
        log_line("%s: copied %s %s in %.3f ms", device->name, describe_size(bytes).string,
                 direction & TO_HOST ? "to the host" : "to the device", 1e3 * (system_time() - start));
    return status;
}

int buffer_upload(buffer *to, size_t offset, const void *from, size_t bytes) {
    return copy(to, TO_DEVICE, offset, (void *)from, bytes);
}

int buffer_download(const buffer *from, size_t offset, void *to, size_t bytes) {
    return copy(from, TO_HOST, offset, to, bytes);
}

int buffer_upload_beside(buffer *to, size_t offset, const void *from, size_t bytes) {
    return copy(to, TO_DEVICE | BESIDE, offset, (void *)from, bytes);
}

int buffer_download_beside(const buffer *from, size_t offset, void *to, size_t bytes) {
    return copy(from, TO_HOST | BESIDE, offset, to, bytes);
}

int buffer_copy(const buffer *from, buffer *to, size_t bytes) {
    if (device_is_host(from->device)) return buffer_upload(to, 0, from->handle, bytes);
    if (device_is_host(to->device)) return buffer_download(from, 0, to->handle, bytes);
    const int64_t room = clamp((int64_t)bytes, 1, 64 << 20);
    void *between = malloc((size_t)room);
    if (!between) return fail_host_memory();
    int status = 0;
    for (size_t at = 0; at < bytes && !status; at += (size_t)room) {
        const size_t length = (size_t)smaller(room, (int64_t)(bytes - at));
        status = buffer_download(from, at, between, length);
        if (!status) status = buffer_upload(to, at, between, length);
    }
    free(between);
    return status;
}

int buffer_clone(const buffer *from, size_t bytes, device *target, buffer **clone) {
    buffer *made;
    TRY(buffer_acquire(target, bytes, &made));
    const int status = buffer_copy(from, made, bytes);
    if (status)
        buffer_release(made);
    else
        *clone = made;
    return status;
}
