/* The public calls that share memory and queues with other libraries. */
#include <shoal/native.h>
#include <stdlib.h>

#include "array/array.h"
#include "device/foreign.h"

shoal_array *shoal_wrap(const char *name, shoal_type type, int rank, const int64_t *extents, void *memory,
                        shoal_release_function *release, void *context) {
    shape shape;
    device *device;
    if (type_check(type) || shape_from_extents(rank, extents, &shape) || shape_check_size(&shape) ||
        device_open(name, &device, NULL))
        return NULL;
    shoal_array *array = malloc(sizeof *array);
    if (!array) {
        (void)fail_host_memory();
        return NULL;
    }
    *array = (shoal_array){.type = type, .shape = shape};
    const uint64_t bytes = (uint64_t)shape_count(&shape) * (uint64_t)types[type].size;
    if (buffer_wrap(device, memory, bytes, (size_t)types[type_of_parts(type)].size, &array->memory)) {
        free(array);
        return NULL;
    }
    array->memory->release = release;
    array->memory->release_context = context;
    return array;
}

int shoal_export(const shoal_array *array, void **memory) {
    if (!array) return error_for_null_array();
    if (!memory) return fail(SHOAL_ERROR_ARGUMENT, "the place for an array's memory is NULL");
    TRY(device_check(array_device(array)));
    if (array->memory->sharing == PRIVATE) array->memory->sharing = EXPORTED;
    *memory = array->memory->handle;
    return 0;
}

int shoal_queue_of(const char *name, void **context, void **queue) {
    device *device;
    native handles;
    TRY(device_open(name, &device, NULL));
    TRY(device_handles(device, &handles));
    if (context) *context = handles.context;
    if (queue) *queue = handles.queue;
    return 0;
}

static int order(const char *name, void *other, bool is_other_first) {
    device *device;
    TRY(device_open(name, &device, NULL));
    return device_order(device, other, is_other_first);
}

int shoal_queue_after(const char *device, void *other) { return order(device, other, true); }
int shoal_queue_before(const char *device, void *other) { return order(device, other, false); }
