/* BLAS on cuda. */
#include "base/integer.h"
#include "device/toolkit.h"
#include "linear/blas.h"
#include "linear/cublas_api.h"

static struct { CUBLAS_FUNCTIONS(VENDOR_POINTER) } api;

/* The work area that NVIDIA advises for the H100. A small card, or a small SHOAL_MEMORY_LIMIT, gets less. */
enum { WORK_BYTES = 32 << 20, WORK_SHARE = 64 };

/* A card's handle holds settings, so it serves one call at a time. Calls only queue their work. */
static mutex lock = MUTEX_INITIAL;
static cublasHandle_t handles[FAMILY_CAPACITY];

static const char *load(void) {
    static const char *const names[] = {CUBLAS_FILES};
    void *library = toolkit_open(names);
    if (!library) return library_error();
    const char *missing = NULL;
    CUBLAS_FUNCTIONS(VENDOR_LOAD)
    return missing ? specialist_lacks(missing) : NULL;
}

static cublasOperation_t operation_for(shoal_form form) {
    return form == SHOAL_AS_IS ? CUBLAS_OP_N : form == SHOAL_TRANSPOSED ? CUBLAS_OP_T : CUBLAS_OP_C;
}

#define MATRIX(name) matrix_address(job, &job->name, first), (int)job->name.pitch

static cublasStatus_t call_batched(cublasHandle_t handle, const blas_job *job) {
    const void *alpha = &job->alpha, *beta = &job->beta;
    cublasStatus_t result = 0;
#define BATCHED(P, p, R)                                                                                           \
    api.cublas##P##gemmStridedBatched(handle, operation_for(job->a_form), operation_for(job->b_form), (int)job->m, \
                                      (int)job->n, (int)job->k, alpha, MATRIX(a), job->a.stride, MATRIX(b),        \
                                      job->b.stride, beta, MATRIX(c), job->c.stride,                               \
                                      (int)smaller(INT32_MAX, job->batch - first))
    for (int64_t first = 0; first < job->batch && !result; first += INT32_MAX) result = FOR_TYPE(BATCHED);
    return result;
}

static cublasStatus_t call(cublasHandle_t handle, const blas_job *job) {
    const int first = 0, m = (int)job->m, n = (int)job->n, k = (int)job->k;
    const void *alpha = &job->alpha, *beta = &job->beta;
    const cublasOperation_t form = operation_for(job->a_form);
    const cublasSideMode_t side = job->side == SHOAL_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    const cublasFillMode_t fill = job->triangle == SHOAL_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const cublasDiagType_t diagonal = job->diagonal == SHOAL_UNIT_DIAGONAL ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
#define PRODUCT alpha, MATRIX(a), MATRIX(b), beta, MATRIX(c)
#define CALL_GEMM(P, p, R) api.cublas##P##gemm_v2(handle, form, operation_for(job->b_form), m, n, k, PRODUCT)
#define CALL_SYMM(P, p, R) api.cublas##P##symm_v2(handle, side, fill, m, n, PRODUCT)
#define CALL_HEMM(P, p, R) api.cublas##P##hemm_v2(handle, side, fill, m, n, PRODUCT)
#define CALL_SYRK(P, p, R) api.cublas##P##syrk_v2(handle, fill, form, n, k, alpha, MATRIX(a), beta, MATRIX(c))
#define CALL_HERK(P, p, R) api.cublas##P##herk_v2(handle, fill, form, n, k, alpha, MATRIX(a), beta, MATRIX(c))
#define CALL_SYR2K(P, p, R) api.cublas##P##syr2k_v2(handle, fill, form, n, k, PRODUCT)
#define CALL_HER2K(P, p, R) api.cublas##P##her2k_v2(handle, fill, form, n, k, PRODUCT)
#define CALL_TRMM(P, p, R) \
    api.cublas##P##trmm_v2(handle, side, fill, form, diagonal, m, n, alpha, MATRIX(a), MATRIX(c), MATRIX(c))
#define CALL_TRSM(P, p, R) api.cublas##P##trsm_v2(handle, side, fill, form, diagonal, m, n, alpha, MATRIX(a), MATRIX(c))
    return FOR_ROUTINE(cublasStatus_t);
}

/* Settings such as NVIDIA_TF32_OVERRIDE=1 trade precision for speed in every mode but the pedantic one. On the H100
   that costs float32 nothing (8192 cubed: 21312 us against 21299). It keeps float64 off tensor cores that round as IEEE
   says (4096 cubed: 2858 us against 2204), so there it is only for when the environment asks for emulation. */
static cublasMath_t mode_for(shoal_type type) {
    const bool is_safe = type_is_double(type) && !system_setting("CUBLAS_EMULATE_DOUBLE_PRECISION");
    return is_safe ? CUBLAS_DEFAULT_MATH : CUBLAS_PEDANTIC_MATH;
}

static int run(const native *native, void *context) {
    const blas_job *job = context;
    const size_t work_bytes = (size_t)smaller(WORK_BYTES, (int64_t)job->device->memory / WORK_SHARE);
    buffer *work;
    TRY(buffer_acquire(job->device, work_bytes, &work));
    mutex_lock(&lock);
    cublasHandle_t *kept = &handles[job->device->ordinal], handle = *kept;
    cublasStatus_t result = handle ? 0 : api.cublasCreate_v2(&handle);
    if (!result && !*kept) result = api.cublasSetStream_v2(*kept = handle, native->queue);
    if (!result) result = api.cublasSetWorkspace_v2(handle, work->handle, work_bytes);
    if (!result) result = api.cublasSetMathMode(handle, mode_for(job->type));
    if (!result) result = job->batch > 1 ? call_batched(handle, job) : call(handle, job);
    mutex_unlock(&lock);
    buffer_release(work);
    if (result == CUBLAS_STATUS_NOT_INITIALIZED) /* which is also how it reports a card too full to load its code */
        return fail(SHOAL_ERROR_MEMORY,
                    "cuBLAS cannot start on %s: free some of the card's memory, or update the driver",
                    job->device->name);
    return result
               ? specialist_fail(&cublas_library.specialist, job->device, result == CUBLAS_STATUS_ALLOC_FAILED, result)
               : 0;
}

blas_library cublas_library = {
    {.name = "cuBLAS",
     .cure = "install the CUDA toolkit's libcublas, or set " TOOLKIT_SETTING " to where it is",
     .load = load},
    run};
