/* Reading and writing an array's elements from the host, in any type. */
#include <stdlib.h>

#include "array/array.h"
#include "base/integer.h"
#include "base/workers.h"
#include "device/transfer.h"

/* Checks a request, and turns SHOAL_WHOLE into 0. */
static int check_span(const shoal_array *array, int64_t *start, shoal_type type, const void *host, int64_t count) {
    if (!array) return error_for_null_array();
    TRY(type_check(type));
    const int64_t whole = shape_count(&array->shape);
    if (*start == SHOAL_WHOLE && count != whole)
        return fail(SHOAL_ERROR_SHAPE,
                    "the array has %lld element%s, in the shape %s, but the count is %lld: pass %lld for all of it",
                    (long long)whole, whole == 1 ? "" : "s", describe_shape(&array->shape).string, (long long)count,
                    (long long)whole);
    if (*start == SHOAL_WHOLE) *start = 0;
    if (*start < 0 || count < 0 || count > whole - *start)
        return fail(SHOAL_ERROR_SHAPE, "%lld %s from position %lld %s outside an array of %lld", (long long)count,
                    count == 1 ? "element" : "elements", (long long)*start, count == 1 ? "lies" : "lie",
                    (long long)whole);
    return host || !count ? 0 : fail(SHOAL_ERROR_ARGUMENT, "the host memory for an array's elements is NULL");
}

enum { PIECE = 1 << 14 };

typedef struct conversion {
    shoal_type from_type, to_type;
    const char *from;
    char *to; /* NULL only checks */
    int64_t count;
    atomic_llong first_misfit;
} conversion;

static shoal_value value_at(const conversion *job, int64_t k) {
    return value_load(job->from_type, job->from + k * types[job->from_type].size);
}

static void convert_piece(void *context, int64_t piece) {
    conversion *job = context;
    element unused;
    for (long long k = piece * PIECE, end = smaller(k + PIECE, job->count); k < end; k++) {
        if (value_store(value_at(job, k), job->to_type,
                        job->to ? job->to + k * types[job->to_type].size : (char *)&unused))
            continue;
        for (long long known = job->first_misfit;
             k < known && !atomic_compare_exchange_weak(&job->first_misfit, &known, k);)
            continue;
        return;
    }
}

static int convert(shoal_type from_type, const void *from, shoal_type to_type, void *to, int64_t count) {
    conversion job = {from_type, to_type, from, to, count, count};
    workers_run(divide_up(count, PIECE), convert_piece, &job);
    if (job.first_misfit == count) return 0;
    return fail(SHOAL_ERROR_VALUE, "element %lld is %s, which %s cannot hold: use %s instead",
                (long long)job.first_misfit, describe_value(value_at(&job, job.first_misfit)).string,
                types[to_type].name, types[type_promote(from_type, to_type)].name);
}

int shoal_read_as(const shoal_array *array, int64_t start, shoal_type type, void *to, int64_t count) {
    TRY(check_span(array, &start, type, to, count));
    const size_t size = (size_t)types[array->type].size, offset = (size_t)start * size, bytes = (size_t)count * size;
    if (type == array->type || !count) return buffer_download(array->memory, offset, to, bytes);

    void *own = malloc(bytes);
    if (!own) return fail_host_memory();
    int status = buffer_download(array->memory, offset, own, bytes);
    const bool may_misfit = types[type].kind < KIND_REAL || types[array->type].kind == KIND_COMPLEX;
    if (!status && may_misfit) status = convert(array->type, own, type, NULL, count);
    if (!status) status = convert(array->type, own, type, to, count);
    free(own);
    return status;
}

int shoal_write_as(shoal_array *array, int64_t start, shoal_type type, const void *from, int64_t count) {
    TRY(check_span(array, &start, type, from, count));
    const size_t size = (size_t)types[array->type].size, offset = (size_t)start * size, bytes = (size_t)count * size;
    if (type == array->type || !count) return buffer_upload(array->memory, offset, from, bytes);

    void *own = malloc(bytes);
    if (!own) return fail_host_memory();
    int status = convert(type, from, array->type, own, count);
    if (!status) status = buffer_upload(array->memory, offset, own, bytes);
    free(own);
    return status;
}
