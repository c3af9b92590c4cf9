/* Arrays: contiguous, row-major, of one type, on one device.

   A function that is given a NULL array fails and leaves shoal_error() alone, so a chain of calls needs one check.
   Threads may read an array at once, but none may use it while another writes, moves or frees it. */
#ifndef SHOAL_ARRAY_H
#define SHOAL_ARRAY_H

#include "macros.h"
#include "types.h"

#define SHOAL_MAX_RANK 8

/* Makes an array on the current device and copies `data` into it. With NULL for `data` its elements are not set.
   `shape` has `rank` extents, and may be NULL for rank 0. The caller frees the array. */
SHOAL_API shoal_array *shoal_create(shoal_type type, int rank, const int64_t *shape, const void *data);

/* shoal_from(pointer, extents...) copies host memory, whose type comes from the pointer.
   shoal_empty(type, extents...) leaves the elements unset. With no extents each makes a single number.
   Structs go in as their bytes, for a loop's array_as(): shoal_from((unsigned char *)points, n, sizeof *points). */
#define shoal_from(...)                                                                        \
    shoal_create_from(SHOAL_TYPE_OF(*SHOAL_FIRST_(__VA_ARGS__, 0)), SHOAL_SHAPE_(__VA_ARGS__), \
                      SHOAL_FIRST_(__VA_ARGS__, 0))
#define shoal_empty(...) shoal_create(SHOAL_FIRST_(__VA_ARGS__, 0), SHOAL_SHAPE_(__VA_ARGS__), NULL)

/* As shoal_create, but NULL for `data` is an error unless the array has no elements. */
SHOAL_API shoal_array *shoal_create_from(shoal_type type, int rank, const int64_t *shape, const void *data);

/* Frees an array. Queued work that uses it still completes. NULL is ignored. */
SHOAL_API void shoal_free(shoal_array *array);

/* What an array is. For NULL they give SHOAL_NO_TYPE, -1, NULL, -1 and NULL. The shape lives as long as the array. */
SHOAL_API shoal_type shoal_type_of(const shoal_array *array);
SHOAL_API int shoal_rank(const shoal_array *array);
SHOAL_API const int64_t *shoal_shape(const shoal_array *array);
SHOAL_API int64_t shoal_count(const shoal_array *array);
SHOAL_API const char *shoal_device_of(const shoal_array *array);

/* Copy between an array and `count` elements of host memory, converting to the destination's type. A value that
   the destination cannot hold (out of range or fractional for an integer, not real for a real type) is an error, and
   then nothing is written. `start` is a row-major position, or SHOAL_WHOLE: then `count` must be the array's. */
#define SHOAL_WHOLE INT64_MIN
SHOAL_API int shoal_read_as(const shoal_array *array, int64_t start, shoal_type type, void *to, int64_t count);
SHOAL_API int shoal_write_as(shoal_array *array, int64_t start, shoal_type type, const void *from, int64_t count);

/* The same, with the type that the pointer has. */
#define shoal_read(array, to, count) shoal_read_part(array, SHOAL_WHOLE, to, count)
#define shoal_write(array, from, count) shoal_write_part(array, SHOAL_WHOLE, from, count)
#define shoal_read_part(array, start, to, count) shoal_read_as(array, start, SHOAL_TYPE_OF(*(to)), to, count)
#define shoal_write_part(array, start, from, count) shoal_write_as(array, start, SHOAL_TYPE_OF(*(from)), from, count)

/* Moves an array to a device, named as for shoal_use. On failure it stays where it was. */
SHOAL_API int shoal_move(shoal_array *array, const char *device);

/* Makes a copy of an array on a device, named as for shoal_use, or with NULL on the array's own. The caller frees it.
 */
SHOAL_API shoal_array *shoal_copy(const shoal_array *array, const char *device);

/* A pointer to a temporary list, valid to the end of the statement. */
#ifdef __cplusplus
extern "C++" {
#include <initializer_list>
}
#define SHOAL_LIST_(T, ...) (std::initializer_list<T>{__VA_ARGS__}.begin())
#else
#define SHOAL_LIST_(T, ...) ((const T[]){__VA_ARGS__})
#endif
#define SHOAL_EXTENT_(extent) SHOAL_CAST_(int64_t, extent),
#define SHOAL_SHAPE_(...) \
    SHOAL_COUNT_(__VA_ARGS__) - 1, SHOAL_LIST_(int64_t, SHOAL_EACH_LATER_(SHOAL_EXTENT_, __VA_ARGS__) 0)

#endif
