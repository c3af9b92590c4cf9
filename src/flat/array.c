/* Making, describing, copying and freeing arrays. */
#include "algorithm/zeros.h"
#include "base/integer.h"
#include "flat/deputy.h"
#include "flat/names.h"

typedef struct creation {
    const char *type;
    const long long *shape;
    long long rank, *array;
} creation;

static int create(void *request) {
    const creation *own = request;
    TRY(check_pointer(own->array, "array"));
    *own->array = 0;
    shoal_type type;
    shape shape;
    TRY(read_type_name(own->type, &type));
    TRY(read_shape(own->shape, own->rank, &shape));
    shoal_array *made = shoal_create(type, shape.rank, shape.extents, NULL);
    if (!made) return shoal_error_code();
    const int64_t words = divide_up((int64_t)array_bytes(made), sizeof(int64_t));
    const int status = words ? buffer_clear(made->memory, words) : 0;
    if (!status) return handles_make(&made, 1, own->array);
    shoal_free(made);
    return status;
}

FLAT_API int shoal_flat_create(const char *type, const long long *shape, long long rank, long long *array) {
    return deputy_run(create, &(creation){type, shape, rank, array});
}

static int free_one(void *handle) { return handle_free(*(const long long *)handle); }
FLAT_API int shoal_flat_free(long long array) { return array ? deputy_run(free_one, &array) : 0; }

static int free_all(void *unused) {
    (void)unused;
    handle_free_all();
    shoal_trim();
    return 0;
}

FLAT_API int shoal_flat_free_all(void) { return deputy_run(free_all, NULL); }

typedef struct description {
    shape shape;
    const char *type, *device;
} description;

static int describe(long long handle, description *found) {
    claim claim;
    use read = {.name = "array", .handle = handle};
    TRY(claim_start(&claim, &read, 1));
    *found = (description){read.array->shape, types[read.array->type].name, shoal_device_of(read.array)};
    claim_finish(&claim);
    return 0;
}

static int give_shape(long long handle, long long *extents, long long size, long long *rank, long long *count) {
    description found;
    TRY(check_memory(extents, size, "shape"));
    TRY(check_pointer(rank, "rank"));
    TRY(check_pointer(count, "count"));
    TRY(describe(handle, &found));
    *rank = found.shape.rank;
    *count = shape_count(&found.shape);
    if (size < found.shape.rank)
        return fail(SHOAL_ERROR_ARGUMENT, "`shape` has room for %lld extents, and the array has %d: make room for %d",
                    size, found.shape.rank, SHOAL_MAX_RANK);
    for (int k = 0; k < found.shape.rank; k++) extents[k] = found.shape.extents[k];
    return 0;
}

FLAT_API int shoal_flat_shape(long long array, long long *shape, long long shape_size, long long *rank,
                              long long *count) {
    return status_publish(give_shape(array, shape, shape_size, rank, count));
}

FLAT_API int shoal_flat_type(long long array, char *text, long long text_size) {
    description found;
    const int code = describe(array, &found);
    return status_publish(code ? code : give_name(found.type, text, text_size, "text"));
}

FLAT_API int shoal_flat_device(long long array, char *text, long long text_size) {
    description found;
    const int code = describe(array, &found);
    return status_publish(code ? code : give_name(found.device, text, text_size, "text"));
}

typedef struct removal {
    use moved;
    const char *device;
} removal;

static int move(void *request) {
    removal *own = request;
    claim claim;
    TRY(claim_start(&claim, &own->moved, 1));
    const int status = shoal_move(own->moved.array, own->device);
    claim_finish(&claim);
    return status;
}

FLAT_API int shoal_flat_move(long long array, const char *device) {
    return deputy_run(move, &(removal){{"array", array, .writes = true}, device});
}

typedef struct copying {
    use copied;
    long long start, count;
    shoal_type type;
    const void *data;
} copying;

static int copy(void *request) {
    copying *own = request;
    if (own->start < -1)
        return fail(SHOAL_ERROR_ARGUMENT, "`start` is %lld: pass a position, or -1 for the whole array", own->start);
    const int64_t start = own->start == -1 ? SHOAL_WHOLE : own->start;
    claim claim;
    TRY(claim_start(&claim, &own->copied, 1));
    const int status = own->copied.writes
                           ? shoal_write_as(own->copied.array, start, own->type, own->data, own->count)
                           : shoal_read_as(own->copied.array, start, own->type, (void *)own->data, own->count);
    claim_finish(&claim);
    return status;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `part` is a type */
#define COPIES(name, code, part)                                                                                \
    FLAT_API int shoal_flat_write_##name(long long array, long long start, const part *data, long long count) { \
        return deputy_run(copy, &(copying){{"array", array, .writes = true}, start, count, code, data});        \
    }                                                                                                           \
    FLAT_API int shoal_flat_read_##name(long long array, long long start, part *data, long long count) {        \
        return deputy_run(copy, &(copying){{"array", array, .writes = false}, start, count, code, data});       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

COPIES(int8, SHOAL_INT8, signed char)
COPIES(int16, SHOAL_INT16, short)
COPIES(int32, SHOAL_INT32, int)
COPIES(int64, SHOAL_INT64, long long)
COPIES(uint8, SHOAL_UINT8, unsigned char)
COPIES(uint16, SHOAL_UINT16, unsigned short)
COPIES(uint32, SHOAL_UINT32, unsigned int)
COPIES(uint64, SHOAL_UINT64, unsigned long long)
COPIES(float32, SHOAL_FLOAT32, float)
COPIES(float64, SHOAL_FLOAT64, double)
COPIES(complex64, SHOAL_COMPLEX64, float)
COPIES(complex128, SHOAL_COMPLEX128, double)
