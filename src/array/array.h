/* An array's storage. */
#ifndef ARRAY_ARRAY_H
#define ARRAY_ARRAY_H

#include "array/shape.h"
#include "array/type.h"
#include "device/memory.h"

struct shoal_array {
    buffer *memory;
    shoal_type type;
    shape shape;
    atomic_int holds;
};

/* Makes an array whose elements are not set. */
int array_make(device *device, shoal_type type, const shape *shape, shoal_array **made);

/* A held array keeps the same buffer until it is freed. It then has none, and lasts until each hold is dropped. */
shoal_array *array_hold(const shoal_array *array);
void array_drop(shoal_array *array);

static inline device *array_device(const shoal_array *array) { return array->memory->device; }
static inline size_t array_bytes(const shoal_array *array) {
    return (size_t)shape_count(&array->shape) * (size_t)types[array->type].size;
}

/* The refusal for two arrays that one job needs on one device. */
int fail_across_devices(const char *first, const device *first_device, const char *second, const device *second_device);

/* Whether two arrays have memory in common, as wrapped ones may. */
bool arrays_overlap(const shoal_array *a, const shoal_array *b);

/* Gives `array` the elements of `result`, which has its type, shape and device, and frees `result`. */
int array_take_elements(shoal_array *array, shoal_array *result);

#endif
