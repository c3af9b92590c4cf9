#include "array/array.h"

#include <stdlib.h>

#include "device/foreign.h"
#include "device/transfer.h"

int array_make(device *device, shoal_type type, const shape *shape, shoal_array **made) {
    TRY(shape_check_size(shape));
    buffer *memory;
    TRY(buffer_acquire(device, (uint64_t)shape_count(shape) * (uint64_t)types[type].size, &memory));
    *made = malloc(sizeof **made);
    if (!*made) {
        buffer_release(memory);
        return fail_host_memory();
    }
    **made = (shoal_array){.memory = memory, .type = type, .shape = *shape};
    return 0;
}

int fail_across_devices(const char *first, const device *first_device, const char *second,
                        const device *second_device) {
    return fail(SHOAL_ERROR_DEVICE, "`%s` is on %s, but `%s` is on %s: bring them together with shoal_move", first,
                first_device->name, second, second_device->name);
}

bool arrays_overlap(const shoal_array *a, const shoal_array *b) {
    if (array_device(a)->dialect != array_device(b)->dialect || !array_bytes(a) || !array_bytes(b)) return false;
    const uintptr_t start = (uintptr_t)a->memory->handle, other = (uintptr_t)b->memory->handle;
    if (array_device(a)->dialect == DIALECT_OPENCL) return start == other; /* these are handles, not addresses */
    return start < other + array_bytes(b) && other < start + array_bytes(a);
}

/* Buffers are swapped, unless another library or a recording is watching the old one. */
int array_take_elements(shoal_array *array, shoal_array *result) {
    buffer *old = array->memory;
    int status = 0;
    if (old->sharing == PRIVATE && !array->holds) {
        array->memory = result->memory;
        result->memory = old;
    } else {
        status = buffer_copy(result->memory, old, array_bytes(array));
    }
    shoal_free(result);
    return status;
}

shoal_array *shoal_create(shoal_type type, int rank, const int64_t *extents, const void *data) {
    shape shape;
    device *device;
    shoal_array *array;
    if (type_check(type) || shape_from_extents(rank, extents, &shape) || device_open(NULL, &device, NULL) ||
        array_make(device, type, &shape, &array))
        return NULL;
    if (!data || !buffer_upload(array->memory, 0, data, array_bytes(array))) return array;
    shoal_free(array);
    return NULL;
}

shoal_array *shoal_create_from(shoal_type type, int rank, const int64_t *extents, const void *data) {
    shoal_array *array = shoal_create(type, rank, extents, data);
    if (!array || data || !array_bytes(array)) return array;
    shoal_free(array);
    error_record(SHOAL_ERROR_ARGUMENT,
                 "the memory to copy into a new array is NULL: use shoal_empty for one that is not set");
    return NULL;
}

void shoal_free(shoal_array *array) {
    if (!array) return;
    buffer_release_shared(array->memory);
    array->memory = NULL;
    array_drop(array);
}

shoal_type shoal_type_of(const shoal_array *array) { return array ? array->type : SHOAL_NO_TYPE; }
int shoal_rank(const shoal_array *array) { return array ? array->shape.rank : -1; }
const int64_t *shoal_shape(const shoal_array *array) { return array ? array->shape.extents : NULL; }
int64_t shoal_count(const shoal_array *array) { return array ? shape_count(&array->shape) : -1; }
const char *shoal_device_of(const shoal_array *array) { return array ? array_device(array)->name : NULL; }

int shoal_move(shoal_array *array, const char *name) {
    if (!array) return error_for_null_array();
    if (!name) return fail(SHOAL_ERROR_ARGUMENT, "the name of the device to move an array to is NULL");
    device *target;
    TRY(device_open(name, &target, NULL));
    if (target == array_device(array)) return 0;
    if (array->memory->sharing != PRIVATE)
        return fail(SHOAL_ERROR_ARGUMENT,
                    "an array that is wrapped or exported cannot leave %s, where another library uses its memory: make "
                    "a copy with shoal_copy",
                    array_device(array)->name);
    if (array->holds)
        return fail(
            SHOAL_ERROR_ARGUMENT,
            "an array cannot leave %s while a recording uses it: free the recording, or make a copy with shoal_copy",
            array_device(array)->name);
    buffer *moved;
    TRY(buffer_clone(array->memory, array_bytes(array), target, &moved));
    buffer_release(array->memory);
    array->memory = moved;
    return 0;
}

shoal_array *shoal_copy(const shoal_array *array, const char *name) {
    if (!array) {
        error_for_null_array();
        return NULL;
    }
    device *target = array_device(array);
    shoal_array *copy;
    if ((name && device_open(name, &target, NULL)) || array_make(target, array->type, &array->shape, &copy))
        return NULL;
    if (!buffer_copy(array->memory, copy->memory, array_bytes(array))) return copy;
    shoal_free(copy);
    return NULL;
}
