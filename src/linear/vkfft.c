/* FFTs on opencl, through the module that holds VkFFT. */
#include <string.h>

#include "linear/vkfft_module.h"

static const vkfft_module *module;

static const char *load(void) {
    void *library = library_open_own(VKFFT_FILE);
    const vkfft_module *(*describe)(void);
    if (!library || !library_function(library, "shoal_vkfft_module", &describe)) return library_error();
    module = describe();
    return strcmp(module->version, SHOAL_VERSION) == 0 ? NULL : VKFFT_FILE " is from another release of shoal";
}

/* VkFFT 1.2 refuses real lines of odd length unless they fit local memory, even when padded for Bluestein's method. */
static bool takes_real(const transform *job) { return job->length % 2 == 0 || job->length < 512; }

static int judge(const transform *job, int result) {
    return result ? specialist_fail(&vkfft_library.specialist, job->device, result == VKFFT_FULL, result) : 0;
}

static int plan(const native *native, const transform *job, void **made, uint64_t *work_bytes) {
    void *locale = locale_use_plain(); /* VkFFT prints numbers into its kernels */
    const int result = module->plan(native, job, made, work_bytes);
    locale_restore(locale);
    return judge(job, result);
}

static int run(const native *native, const transform *job, void *plan, void *in, void *out, void *work) {
    return judge(job, module->run(native, plan, in, out, work));
}

static void destroy(const transform *job, void *plan) {
    (void)job;
    module->destroy(plan);
}

fft_library vkfft_library = {{.name = "VkFFT", .cure = VKFFT_CURE, .load = load}, takes_real, plan, run, destroy};
