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

/* Several copies, as one sequence of pieces, so that the lanes fill and drain only once. */
typedef struct batch {
    device *device;
    const transfer *transfers;
    int count;
    direction queue;
    atomic_size_t next;
    atomic_llong downloads_to_queue;
    atomic_int status;
    saved_error error;
} batch;

static size_t pieces_of(const transfer *whole) { return (whole->bytes + PIECE - 1) / PIECE; }

/* A piece of no bytes is the end. */
static transfer take_piece(batch *job) {
    size_t index = job->next++;
    for (const transfer *whole = job->transfers; whole < job->transfers + job->count && !job->status;
         index -= pieces_of(whole++)) {
        if (index >= pieces_of(whole)) continue;
        const size_t at = index * PIECE, left = whole->bytes - at;
        return (transfer){whole->memory, whole->offset + at, (char *)whole->host + at, left < PIECE ? left : PIECE,
                          whole->is_download};
    }
    return (transfer){.bytes = 0};
}

static int queue_copy(const batch *job, const transfer *piece, void *host, stage *stage) {
    return job->device->backend->copy(job->device, job->queue | (piece->is_download ? TO_HOST : TO_DEVICE),
                                      piece->memory->handle, piece->offset, host, piece->bytes, stage);
}

/* Waits for a stage's latest copy, and delivers what it brought. */
static int settle(const batch *job, stage *stage, transfer *carried) {
    TRY(job->device->backend->wait(job->device, stage));
    if (carried->is_download) copy_past_cache(carried->host, stage->memory, carried->bytes);
    *carried = (transfer){.bytes = 0};
    return 0;
}

/* An upload in the main queue may still be travelling on return: later work waits for it there. */
static int move_pieces(batch *job, stage *pair) {
    transfer carried[2] = {{.bytes = 0}, {.bytes = 0}};
    for (int turn = 0;; turn ^= 1) {
        TRY(settle(job, &pair[turn], &carried[turn]));
        const transfer *piece = &carried[turn];
        carried[turn] = take_piece(job);
        if (!piece->bytes)
            return job->queue == BESIDE || carried[!turn].is_download ? settle(job, &pair[!turn], &carried[!turn]) : 0;
        if (!piece->is_download) memcpy(pair[turn].memory, piece->host, piece->bytes);
        for (const double start = system_time(); !piece->is_download && job->downloads_to_queue && !job->status;)
            system_doze(start);
        TRY(queue_copy(job, piece, pair[turn].memory, &pair[turn]));
        job->downloads_to_queue -= piece->is_download;
    }
}

static void run_lane(void *context, int64_t lane) {
    batch *job = context;
    const int status = move_pieces(job, &job->device->stages[2 * lane]);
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

static int copy_staged(batch *job, size_t bytes, bool *is_done) {
    mutex_lock(&job->device->transfer_lock);
    const int lanes = pin_lanes(job->device, (int)smaller(smaller(LANES, workers_count()), (int64_t)(bytes / PIECE)));
    workers_run(lanes, run_lane, job);
    mutex_unlock(&job->device->transfer_lock);
    *is_done = lanes > 0;
    if (job->status) error_restore(&job->error);
    return job->status;
}

static int copy(const transfer *transfers, int count, direction queue) {
    batch job;
    job.device = transfers->memory->device;
    job.transfers = transfers;
    job.count = count;
    job.queue = queue;
    TRY(device_check(job.device));
    size_t bytes = 0, downloads = 0;
    for (int k = 0; k < count; k++) {
        bytes += transfers[k].bytes;
        if (transfers[k].is_download) downloads += pieces_of(&transfers[k]);
    }
    atomic_init(&job.next, 0);
    atomic_init(&job.status, 0);
    atomic_init(&job.downloads_to_queue, (long long)downloads);

    const double start = log_is_on() ? system_time() : 0;
    bool is_done = false;
    if (bytes >= STAGED_FROM && job.device->backend->pin) TRY(copy_staged(&job, bytes, &is_done));
    for (int k = 0; k < count && !is_done; k++)
        if (transfers[k].bytes) TRY(queue_copy(&job, &transfers[k], transfers[k].host, NULL));
    if (bytes && log_is_on())
        log_line("%s: copied %s %s in %.3f ms", job.device->name, describe_size(bytes).string,
                 !downloads                         ? "to the device"
                 : transfers[count - 1].is_download ? "to the host"
                                                    : "both ways",
                 1e3 * (system_time() - start));
    return 0;
}

int buffer_upload(buffer *to, size_t offset, const void *from, size_t bytes) {
    return copy(&(transfer){to, offset, (void *)from, bytes, false}, 1, 0);
}

int buffer_download(const buffer *from, size_t offset, void *to, size_t bytes) {
    return copy(&(transfer){from, offset, to, bytes, true}, 1, 0);
}

int buffer_transfer_beside(const transfer *transfers, int count) { return count ? copy(transfers, count, BESIDE) : 0; }

int buffer_copy(const buffer *from, buffer *to, size_t bytes) {
    if (device_is_host(from->device)) return buffer_upload(to, 0, from->handle, bytes);
    if (device_is_host(to->device)) return buffer_download(from, 0, to->handle, bytes);
    if (from->device == to->device) {
        TRY(device_check(to->device));
        return bytes ? to->device->backend->copy(to->device, WITHIN, to->handle, 0, from->handle, bytes, NULL) : 0;
    }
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
