#include "linear/vkfft_module.h"

#include <locale.h>

/* To print decimal points, VkFFT would set the locale of the whole process, and then restore it from a string that has
   been freed. The library sets the planning thread's locale instead. */
static char *leave_locale(void) { return NULL; }
#define setlocale(category, name) leave_locale()
#define CL_TARGET_OPENCL_VERSION 120
#define VKFFT_BACKEND 3
#include <vkFFT.h>

/* VkFFT keeps pointers to all of these. */
typedef struct plan {
    VkFFTApplication application;
    cl_device_id device;
    cl_context context;
    cl_mem in, out, work;
    uint64_t bytes, work_bytes;
    fft_kind kind;
} plan;

static int judge(VkFFTResult result) {
    return result == VKFFT_ERROR_MALLOC_FAILED || result == VKFFT_ERROR_FAILED_TO_ALLOCATE ? VKFFT_FULL : (int)result;
}

static bool is_inverse(fft_kind kind) { return kind == FFT_BACKWARD || kind == FFT_TO_REAL; }

/* VkFFT's axes start with the one that varies fastest. */
static void describe_axes(const transform *job, VkFFTConfiguration *wanted) {
    int axis = 0;
    if (job->inner > 1) {
        wanted->omitDimension[axis] = true;
        wanted->size[axis++] = (uint64_t)job->inner;
    }
    wanted->size[axis++] = (uint64_t)job->length;
    if (job->rows > 1) wanted->size[axis++] = (uint64_t)job->rows;
    wanted->FFTdim = (uint64_t)axis;
    wanted->size[axis] = (uint64_t)job->outer;
    wanted->inputBufferStride[0] = wanted->size[0];
}

static VkFFTConfiguration configure(const transform *job, plan *made) {
    VkFFTConfiguration wanted = {
        .device = &made->device,
        .context = &made->context,
        .doublePrecision = type_is_double(job->type),
        .performR2C = transform_is_real(job),
        .makeForwardPlanOnly = !is_inverse(job->kind),
        .makeInversePlanOnly = is_inverse(job->kind),
        .isInputFormatted = true, /* out of place; and the real side is the "input" in both directions */
        .inverseReturnToInputBuffer = job->kind == FFT_TO_REAL,
        .bufferSize = &made->bytes,
        .inputBufferSize = &made->bytes,
        .userTempBuffer = true,
        .tempBufferSize = &made->work_bytes, /* planning raises it to what may be needed */
        .useLUT = true,                      /* otherwise it takes sines from native_sin, which promises no accuracy */
        .disableMergeSequencesR2C = true,    /* two real lines in one complex transform would share NaNs and rounding */
    };
    describe_axes(job, &wanted);
    return wanted;
}

static bool needs_work_area(const VkFFTApplication *application, fft_kind kind) {
    const VkFFTPlan *passes = is_inverse(kind) ? application->localFFTPlan_inverse : application->localFFTPlan;
    for (uint64_t axis = 0; axis < application->configuration.FFTdim; axis++)
        if (passes->numAxisUploads[axis] > 1) return true;
    return false;
}

static int make_plan(const native *native, const transform *job, void **handle, uint64_t *work_bytes) {
    plan *made = calloc(1, sizeof *made);
    if (!made) return VKFFT_FULL;
    made->device = native->device;
    made->context = native->context;
    made->kind = job->kind;
    made->bytes =
        (uint64_t)(job->outer * job->rows * transform_bins(job) * job->inner) * (type_is_double(job->type) ? 16 : 8);
    made->work_bytes = made->bytes;
    const int result = judge(initializeVkFFT(&made->application, configure(job, made)));
    if (result) {
        free(made);
        return result;
    }
    *handle = made;
    *work_bytes = needs_work_area(&made->application, job->kind) ? made->work_bytes : 0;
    return 0;
}

static int run_plan(const native *native, void *handle, void *in, void *out, void *work) {
    plan *own = handle;
    cl_command_queue queue = native->queue;
    own->in = own->kind == FFT_TO_REAL ? out : in;
    own->out = own->kind == FFT_TO_REAL ? in : out;
    own->work = work;
    VkFFTLaunchParams launch = {
        .commandQueue = &queue, .inputBuffer = &own->in, .buffer = &own->out, .tempBuffer = &own->work};
    return judge(VkFFTAppend(&own->application, is_inverse(own->kind) ? 1 : -1, &launch));
}

static void destroy_plan(void *handle) {
    deleteVkFFT(&((plan *)handle)->application);
    free(handle);
}

const vkfft_module *shoal_vkfft_module(void) {
    static const vkfft_module module = {SHOAL_VERSION, make_plan, run_plan, destroy_plan};
    return &module;
}
