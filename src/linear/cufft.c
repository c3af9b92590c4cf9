/* FFTs on cuda. */
#include "device/toolkit.h"
#include "linear/cufft_api.h"
#include "linear/fft_library.h"

static struct { CUFFT_FUNCTIONS(VENDOR_POINTER) } api;

static const char *load(void) {
    static const char *const names[] = {CUFFT_FILES};
    void *library = toolkit_open(names);
    if (!library) return library_error();
    const char *missing = NULL;
    CUFFT_FUNCTIONS(VENDOR_LOAD)
    return missing ? specialist_lacks(missing) : NULL;
}

/* cuFFT packs two real lines of odd length into one complex transform. Each then gets the other's rounding errors and
   NaNs, which is wrong if they belong to different transforms. */
static bool takes_real(const transform *job) { return job->length % 2 == 0 || job->outer == 1; }

static int judge(const transform *job, cufftResult result) {
    if (result == CUFFT_INVALID_SIZE || result == CUFFT_NOT_SUPPORTED)
        return fail(SHOAL_ERROR_LIMIT,
                    "cuFFT cannot take so much data with transforms of length %lld: transform it in pieces, or pad to "
                    "a length with small prime factors",
                    (long long)job->length);
    const bool is_full = result == CUFFT_ALLOC_FAILED || result == CUFFT_INTERNAL_ERROR;
    return result ? specialist_fail(&cufft_library.specialist, job->device, is_full, result) : 0;
}

/* A plan has one axis for its batch. That is `inner` if there is any, and then the plan runs once for each of `outer`.
 */
static int plan(const native *native, const transform *job, void **made, uint64_t *work_bytes) {
    static const cufftType kinds[][2] = {[FFT_FORWARD] = {CUFFT_C2C, CUFFT_Z2Z},
                                         [FFT_BACKWARD] = {CUFFT_C2C, CUFFT_Z2Z},
                                         [FFT_FROM_REAL] = {CUFFT_R2C, CUFFT_D2Z},
                                         [FFT_TO_REAL] = {CUFFT_C2R, CUFFT_Z2D}};
    long long both[] = {job->rows, job->length}, *lengths = job->rows > 1 ? both : both + 1;
    long long *layout = job->inner > 1 ? lengths : NULL; /* with none, the strides are ignored */
    size_t bytes = 0;
    cufftHandle handle;
    TRY(judge(job, api.cufftCreate(&handle)));
    cufftResult result = api.cufftSetAutoAllocation(handle, false);
    if (!result)
        result = api.cufftMakePlanMany64(handle, job->rows > 1 ? 2 : 1, lengths, layout, job->inner, 1, layout,
                                         job->inner, 1, kinds[job->kind][type_is_double(job->type)],
                                         layout ? job->inner : job->outer, &bytes);
    if (!result) result = api.cufftSetStream(handle, native->queue);
    if (result) api.cufftDestroy(handle);
    *made = (void *)(intptr_t)handle;
    *work_bytes = bytes;
    return judge(job, result);
}

static int run(const native *native, const transform *job, void *plan, void *in, void *out, void *work) {
    (void)native;
    const cufftHandle handle = (cufftHandle)(intptr_t)plan;
    const int sign = job->kind == FFT_FORWARD || job->kind == FFT_FROM_REAL ? CUFFT_FORWARD : CUFFT_INVERSE;
    const int64_t slabs = job->inner > 1 ? job->outer : 1, bytes = job->length * job->inner * types[job->type].size;
    cufftResult result = work ? api.cufftSetWorkArea(handle, work) : 0;
    for (int64_t slab = 0; slab < slabs && !result; slab++)
        result = api.cufftXtExec(handle, (char *)in + slab * bytes, (char *)out + slab * bytes, sign);
    return judge(job, result);
}

static void destroy(const transform *job, void *plan) {
    (void)job;
    api.cufftDestroy((cufftHandle)(intptr_t)plan);
}

fft_library cufft_library = {{.name = "cuFFT",
                              .cure = "install the CUDA toolkit's libcufft, or set " TOOLKIT_SETTING " to where it is",
                              .load = load},
                             takes_real,
                             plan,
                             run,
                             destroy};
