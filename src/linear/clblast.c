/* BLAS on opencl. */
#include <string.h>

#include "base/integer.h"
#include "linear/blas.h"
#include "linear/clblast_api.h"
#include "linear/clblast_tuning.h"

static struct { CLBLAST_FUNCTIONS(VENDOR_POINTER) } api;

/* CLBlast pads its copies of matrices to whole tiles, which are at most this long and this deep. */
enum { TILE = 128, TILE_DEPTH = 32 };

/* One call takes so much of a batch: what any grid holds, and what bounds the copies that CLBlast allocates itself. */
enum { BATCH_LENGTH = 65535, BATCH_ELEMENTS = 1 << 28 };

/* First calls into CLBlast from several threads at once corrupt its state. Calls only queue their work. */
static mutex lock = MUTEX_INITIAL;

static const char *load(void) {
    void *library = library_open_any(CLBLAST_FILES);
    if (!library) return library_error();
    const char *missing = NULL;
    CLBLAST_FUNCTIONS(VENDOR_LOAD)
    return missing ? specialist_lacks(missing) : NULL;
}

/* Once for each device, under the lock. If CLBlast refuses the parameters, it keeps its own. */
static void tune(const device *device, cl_device_id handle) {
    static bool is_seen[FAMILY_CAPACITY];
    if (is_seen[device->ordinal]) return;
    is_seen[device->ordinal] = true;
    if (!strstr(device->model, "NVIDIA H100")) return;
#define NAME(name, in_single, in_double) #name,
#define SINGLE(name, in_single, in_double) in_single,
#define DOUBLE(name, in_single, in_double) in_double,
    const char *names[] = {H100_GEMM(NAME)};
    const size_t singles[] = {H100_GEMM(SINGLE)}, doubles[] = {H100_GEMM(DOUBLE)};
    api.CLBlastOverrideParameters(handle, "Xgemm", CLBlastPrecisionSingle, COUNT_OF(names), names, singles);
    api.CLBlastOverrideParameters(handle, "Xgemm", CLBlastPrecisionDouble, COUNT_OF(names), names, doubles);
}

static double padded_elements(const blas_job *job) {
    const double m = (double)round_up(job->m, TILE), n = (double)round_up(job->n, TILE);
    return m * n + (m + n) * (double)round_up(job->k, TILE_DEPTH);
}

static int64_t reach(const blas_job *job, const matrix *of, int64_t columns) {
    return of->offset + (job->batch - 1) * of->stride + columns * of->pitch;
}

/* Its kernels find elements by ints, and nothing in it checks that they fit. Only GEMM's matrices lie in larger arrays.
 */
static int check_size(const blas_job *job) {
    const int64_t inputs = larger(reach(job, &job->a, job->a_form == SHOAL_AS_IS ? job->k : job->m),
                                  reach(job, &job->b, job->b_form == SHOAL_AS_IS ? job->n : job->k));
    const bool is_near = job->routine != GEMM || larger(inputs, reach(job, &job->c, job->n)) <= INT32_MAX;
    if (is_near && padded_elements(job) <= INT32_MAX) return 0;
    return fail(SHOAL_ERROR_LIMIT,
                "these matrices are too large for CLBlast on %s, which counts their elements, padded to tiles of %d, "
                "in 31 bits: multiply them in pieces, or use another device",
                job->device->name, TILE);
}

#define NUMBER_S(name) job->name.S
#define NUMBER_D(name) job->name.D
#define NUMBER_C(name) ((cl_float2){{job->name.C[0], job->name.C[1]}})
#define NUMBER_Z(name) ((cl_double2){{job->name.Z[0], job->name.Z[1]}})
#define PLACE(name) (size_t)(job->name.offset + first * job->name.stride), (size_t)job->name.pitch
#define MATRIX(name) job->name.memory->handle, PLACE(name)
#define GENERAL CLBlastLayoutColMajor, job->a_form, job->b_form, (size_t)job->m, (size_t)job->n, (size_t)job->k

static CLBlastStatusCode call_batched(const blas_job *job, cl_command_queue queue) {
    const int64_t length = clamp((int64_t)(BATCH_ELEMENTS / padded_elements(job)), 1, BATCH_LENGTH);
    CLBlastStatusCode result = 0;
#define STRIDED(name) MATRIX(name), (size_t)job->name.stride
#define BATCHED(P, p, R)                                                                                     \
    api.CLBlast##P##gemmStridedBatched(GENERAL, NUMBER_##P(alpha), STRIDED(a), STRIDED(b), NUMBER_##P(beta), \
                                       STRIDED(c), (size_t)smaller(length, job->batch - first), &queue, NULL)
    for (int64_t first = 0; first < job->batch && !result; first += length) result = FOR_TYPE(BATCHED);
    return result;
}

static CLBlastStatusCode call(const blas_job *job, cl_command_queue queue, cl_mem work) {
    const int first = 0;
    const size_t m = (size_t)job->m, n = (size_t)job->n, k = (size_t)job->k;
#define PRODUCT(A, B) NUMBER_##A(alpha), MATRIX(a), MATRIX(b), NUMBER_##B(beta), MATRIX(c), &queue, NULL
#define SQUARE(A) NUMBER_##A(alpha), MATRIX(a), NUMBER_##A(beta), MATRIX(c), &queue, NULL
#define SIDED CLBlastLayoutColMajor, job->side, job->triangle
#define UPDATE CLBlastLayoutColMajor, job->triangle, job->a_form, n, k
#define TRIANGULAR(A) SIDED, job->a_form, job->diagonal, m, n, NUMBER_##A(alpha), MATRIX(a), MATRIX(c), &queue, NULL
#define CALL_GEMM(P, p, R) api.CLBlast##P##gemmWithTempBuffer(GENERAL, PRODUCT(P, P), work)
#define CALL_SYMM(P, p, R) api.CLBlast##P##symm(SIDED, m, n, PRODUCT(P, P))
#define CALL_HEMM(P, p, R) api.CLBlast##P##hemm(SIDED, m, n, PRODUCT(P, P))
#define CALL_SYRK(P, p, R) api.CLBlast##P##syrk(UPDATE, SQUARE(P))
#define CALL_HERK(P, p, R) api.CLBlast##P##herk(UPDATE, SQUARE(R))
#define CALL_SYR2K(P, p, R) api.CLBlast##P##syr2k(UPDATE, PRODUCT(P, P))
#define CALL_HER2K(P, p, R) api.CLBlast##P##her2k(UPDATE, PRODUCT(P, R))
#define CALL_TRMM(P, p, R) api.CLBlast##P##trmm(TRIANGULAR(P))
#define CALL_TRSM(P, p, R) api.CLBlast##P##trsm(TRIANGULAR(P))
    return FOR_ROUTINE(CLBlastStatusCode);
}

/* Only a single GEMM can be handed its work area. */
static CLBlastStatusCode find_work_bytes(const blas_job *job, cl_command_queue queue, size_t *bytes) {
    const int first = 0;
#define WORK_BYTES(P, p, R) api.CLBlast##P##GemmTempBufferSize(GENERAL, PLACE(a), PLACE(b), PLACE(c), &queue, bytes)
    return job->routine == GEMM && job->batch == 1 ? FOR_TYPE(WORK_BYTES) : 0;
}

static int run(const native *native, void *context) {
    const blas_job *job = context;
    TRY(check_size(job));
    size_t work_bytes = 0;
    buffer *work = NULL;
    mutex_lock(&lock);
    tune(job->device, native->device);
    CLBlastStatusCode result = find_work_bytes(job, native->queue, &work_bytes);
    const int status = !result && work_bytes ? buffer_acquire(job->device, work_bytes, &work) : 0;
    if (!result && !status)
        result =
            job->batch > 1 ? call_batched(job, native->queue) : call(job, native->queue, work ? work->handle : NULL);
    mutex_unlock(&lock);
    buffer_release(work);
    const bool is_full = result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY ||
                         result == CL_INVALID_BUFFER_SIZE;
    return result ? specialist_fail(&clblast_library.specialist, job->device, is_full, result) : status;
}

blas_library clblast_library = {{.name = "CLBlast", .cure = CLBLAST_CURE, .load = load}, run};
