#include "formula/outside.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "device/transfer.h"

/* Large enough for a transfer to spread over its threads. */
enum { STAGE_BYTES = 16 << 20 };

void outside_widen(const outside *own, box *part) {
    int64_t inner_bytes = types[own->type].size;
    for (int axis = own->shape.rank - 1; own->input && axis > 0; inner_bytes *= own->shape.extents[axis--]) {
        if ((own->shape.extents[axis] - part->shape.extents[axis]) * inner_bytes > RUN_BYTES) return;
        if (shape_count(&part->shape) == box_run_length(part, &own->shape)) return;
        part->starts[axis] = 0;
        part->shape.extents[axis] = own->shape.extents[axis];
    }
}

double outside_cost(const outside *own, const box *part) {
    const int64_t count = shape_count(&part->shape), runs = count / box_run_length(part, &own->shape);
    return (double)count * types[own->type].size + (own->input ? (double)runs * RUN_BYTES : 0);
}

/* Copies `count` elements of a box, from its element `first`, out of the array or into it. */
static int copy_runs(const outside *own, const box *part, int64_t first, int64_t count, char *packed, bool is_storing) {
    const int64_t size = types[own->type].size, run = box_run_length(part, &own->shape);
    for (int64_t at = first, length; at < first + count; at += length, packed += length * size) {
        const int64_t position = box_run_position(part, &own->shape, at);
        length = smaller(run - at % run, first + count - at);
        if (is_storing)
            memcpy(own->memory + position * size, packed, (size_t)(length * size));
        else if (!own->input)
            memcpy(packed, own->memory + position * size, (size_t)(length * size));
        else if (own->input->read(position, packed, length, own->input->context))
            return fail(SHOAL_ERROR_STOPPED, "the function that reads `%s` failed at element %lld", own->input->name,
                        (long long)position);
    }
    return 0;
}

static int copy_box(const outside *own, const box *part, buffer *memory, bool is_storing) {
    const int64_t size = types[own->type].size, count = shape_count(&part->shape);
    if (!count) return 0;
    if (device_is_host(memory->device)) return copy_runs(own, part, 0, count, memory->handle, is_storing);
    const int64_t capacity = smaller(count, STAGE_BYTES / size);
    char *stage = malloc((size_t)(capacity * size));
    int status = stage ? 0 : fail_host_memory();
    for (int64_t first = 0; first < count && !status; first += capacity) {
        const int64_t length = smaller(capacity, count - first);
        const size_t offset = (size_t)(first * size), bytes = (size_t)(length * size);
        if (is_storing) status = buffer_download(memory, offset, stage, bytes);
        if (!status) status = copy_runs(own, part, first, length, stage, is_storing);
        if (!status && !is_storing) status = buffer_upload(memory, offset, stage, bytes);
    }
    free(stage);
    return status;
}

int outside_load(const outside *own, const box *part, device *device, shoal_array **made) {
    TRY(array_make(device, own->type, &part->shape, made));
    return copy_box(own, part, (*made)->memory, false);
}

int outside_store(const outside *own, const box *part, const shoal_array *array) {
    return copy_box(own, part, array->memory, true);
}
