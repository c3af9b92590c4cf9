#include "device/memory.h"

#include <stdlib.h>

#include "base/integer.h"
#include "device/backend.h"

/* The most idle buffers of one size class that are kept; and on a card, the idle bytes for each one in use. */
enum { IDLE_PER_CLASS = 64, IDLE_PER_USED = 3 };

/* The functions down to `allocate` need the device's lock. */
static void destroy(buffer *old) {
    device *device = old->device;
    if (!device->is_lost) device->backend->release(device, old->handle);
    device->held_bytes -= old->bytes;
    free(old);
}

static buffer *unlink_idle(buffer **link) {
    buffer *taken = *link;
    *link = taken->next_idle;
    taken->device->idle_bytes -= taken->bytes;
    return taken;
}

static void trim(device *device, uint64_t kept_bytes) {
    for (int k = POOL_CLASSES - 1; k >= 0; k--)
        while (device->idle[k] && device->idle_bytes > kept_bytes) destroy(unlink_idle(&device->idle[k]));
}

static buffer *take_idle(device *device, uint64_t bytes) {
    for (buffer **link = &device->idle[log2_up((int64_t)bytes)]; *link; link = &(*link)->next_idle)
        if ((*link)->bytes >= bytes && (*link)->bytes <= bytes + bytes / 4) return unlink_idle(link);
    return NULL;
}

/* Drivers and the host promise memory that they lack and fail later, so the total is checked here. */
static int allocate(device *device, uint64_t bytes, buffer **made) {
    if (device->held_bytes + bytes > device->memory) return SHOAL_ERROR_MEMORY;
    buffer *fresh = malloc(sizeof *fresh);
    if (!fresh) return SHOAL_ERROR_MEMORY;
    *fresh = (buffer){.device = device, .bytes = bytes};
    const int status = device->backend->allocate(device, (size_t)bytes, &fresh->handle);
    if (status) {
        free(fresh);
        return status;
    }
    device->held_bytes += bytes;
    *made = fresh;
    return 0;
}

static int obtain(device *device, uint64_t bytes, buffer **obtained) {
    mutex_lock(&device->lock);
    *obtained = take_idle(device, bytes);
    int status = *obtained ? 0 : allocate(device, bytes, obtained);
    if (status == SHOAL_ERROR_MEMORY && device->idle_bytes) {
        trim(device, 0);
        status = allocate(device, bytes, obtained);
    }
    mutex_unlock(&device->lock);
    return status;
}

bool buffer_reclaim(device *device) {
    const bool has_shed = device->shed && device->shed(device);
    mutex_lock(&device->lock);
    const bool had_idle = device->idle_bytes > 0;
    trim(device, 0);
    mutex_unlock(&device->lock);
    return has_shed || had_idle;
}

int buffer_acquire(device *device, uint64_t bytes, buffer **acquired) {
    TRY(device_check(device));
    if (bytes > device->largest_buffer && bytes <= device->memory)
        return fail(SHOAL_ERROR_MEMORY,
                    "%s allows at most %s in one array, and this needs %s: work in pieces, or on "
                    "another device",
                    device->name, describe_size(device->largest_buffer).string, describe_size(bytes).string);
    int status = SHOAL_ERROR_MEMORY;
    if (bytes <= device->memory) {
        const uint64_t rounded = (uint64_t)round_up(larger((int64_t)bytes, 1), BUFFER_GRAIN);
        status = obtain(device, rounded, acquired);
        if (status == SHOAL_ERROR_MEMORY && buffer_reclaim(device)) status = obtain(device, rounded, acquired);
    }
    if (status != SHOAL_ERROR_MEMORY) return status;
    const uint64_t used = device->memory - buffer_room(device);
    return fail(SHOAL_ERROR_MEMORY,
                "%s is out of memory: %s more is needed, and shoal holds %s of its %s; free arrays, "
                "work in pieces, or use another device",
                device->name, describe_size(bytes).string, describe_size(used).string,
                describe_size(device->memory).string);
}

uint64_t buffer_room(device *device) {
    mutex_lock(&device->lock);
    const uint64_t room = device->memory - (device->held_bytes - device->idle_bytes);
    mutex_unlock(&device->lock);
    return room;
}

/* Work on large arrays needs results and scratch in proportion to them, which a card is slow to allocate again. */
static uint64_t idle_allowance(const device *device, uint64_t used_bytes) {
    const uint64_t in_proportion = device->is_gpu ? IDLE_PER_USED * used_bytes : 0;
    return in_proportion > device->most_idle_bytes ? in_proportion : device->most_idle_bytes;
}

void buffer_release(buffer *released) {
    if (!released) return;
    device *device = released->device;
    mutex_lock(&device->lock);
    const uint64_t allowed = idle_allowance(device, device->held_bytes - device->idle_bytes - released->bytes);
    if (released->bytes > allowed) {
        destroy(released);
        trim(device, allowed);
    } else {
        if (device->idle_bytes + released->bytes > allowed) trim(device, allowed - released->bytes);
        buffer **link = &device->idle[log2_up((int64_t)released->bytes)];
        released->next_idle = *link;
        *link = released;
        device->idle_bytes += released->bytes;
        for (int k = 0; *link && k < IDLE_PER_CLASS; k++) link = &(*link)->next_idle;
        if (*link) destroy(unlink_idle(link));
    }
    mutex_unlock(&device->lock);
}

void buffer_discard(buffer *discarded) {
    device *device = discarded->device;
    mutex_lock(&device->lock);
    destroy(discarded);
    mutex_unlock(&device->lock);
}

int buffer_of_counters(device *device, buffer **counters) {
    static uint32_t zeros[DEVICE_COUNTERS];
    if (!device->counters) {
        buffer *made, *none = NULL;
        TRY(buffer_acquire(device, sizeof zeros, &made));
        const int status = device->backend->copy(device, TO_DEVICE, made->handle, 0, zeros, sizeof zeros, NULL);
        if (status || !atomic_compare_exchange_strong(&device->counters, &none, made)) buffer_release(made);
        TRY(status);
    }
    *counters = device->counters;
    return 0;
}
