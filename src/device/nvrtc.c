#include "device/nvrtc.h"

#include <stdio.h>
#include <string.h>

#include "device/backend.h"
#include "device/cuda_api.h"
#include "device/toolkit.h"

static struct { NVRTC_FUNCTIONS(VENDOR_POINTER) } api;

static int major, minor;

/* NVVM's pass that reuses local memory can give two live arrays one place, as it did with structs of 33 words passed by
   value (12.4 and 13.0): the -Xnvvm pair turns it off, and a release that lacks the pass only warns. The last two only
   save time, and older releases lack them. */
static const char *const OPTIONS[] = {
    "-default-device", "-std=c++20", "-fmad=false", "-w", "-Xnvvm=-Xopt", "-Xnvvm=-disable-reuse-local-memory",
    "-minimal",        "-no-cache"};
static int option_count(void) { return COUNT_OF(OPTIONS) - (major < 12 ? 4 : major < 13 ? 2 : 0); }

static int load(int driver) {
    static const char *const names[] = {NVRTC_FILES};
    const char *chosen = system_setting("SHOAL_NVRTC");
    toolkit_note_driver(driver);
    void *library = chosen ? library_open(chosen) : toolkit_open(names);
    if (!library)
        return fail(
            SHOAL_ERROR_DEVICE,
            "cuda needs NVRTC, NVIDIA's run-time compiler, which the driver lacks (%s): install "
            "the CUDA toolkit %d (for Python, pip install nvidia-cuda-nvrtc%s) or set SHOAL_NVRTC to libnvrtc's "
            "path; opencl needs neither",
            library_error(), driver / 1000, driver < 13000 ? "-cu12" : "");
    const char *missing = NULL;
    NVRTC_FUNCTIONS(VENDOR_LOAD)
    if (missing)
        return fail(SHOAL_ERROR_DEVICE, "this NVRTC lacks %s: install the CUDA toolkit 11.2 or later", missing);
    api.nvrtcVersion(&major, &minor);
    toolkit_note_nvrtc(&api.nvrtcVersion);

    /* NVRTC looks for its built-ins by bare name, and so misses them in its own folder unless they are loaded. */
    char built_ins[64];
    snprintf(built_ins, sizeof built_ins, NVRTC_BUILT_INS_FILE, major, minor);
    toolkit_open_beside(built_ins);
    return 0;
}

static bool supports(int architecture) {
    int count = 0, supported[256];
    if (api.nvrtcGetNumSupportedArchs(&count) || count > COUNT_OF(supported) || api.nvrtcGetSupportedArchs(supported))
        return false;
    while (count--)
        if (supported[count] == architecture) return true;
    return false;
}

/* A target such as sm_90a, which is for that one architecture, lifts the limit of 48 KiB on local memory. Releases
   before 13 have such targets, but keep the limit. */
bool nvrtc_has_exact_target(int architecture) { return major >= 13 && architecture >= 90; }

static const char *target_suffix(int architecture) { return nvrtc_has_exact_target(architecture) ? "a" : ""; }

int nvrtc_open(device *device, int architecture, int driver) {
    if (!major) TRY(load(driver));
    if (!supports(architecture))
        return fail(SHOAL_ERROR_DEVICE,
                    "NVRTC %d.%d cannot compile for the %s (sm_%d): set SHOAL_NVRTC to a release that "
                    "can, or use opencl",
                    major, minor, device->model, architecture);
    text_print(&device->identity, "NVRTC %d.%d sm_%d%s", major, minor, architecture, target_suffix(architecture));
    for (int k = 0; k < option_count(); k++) text_print(&device->identity, " %s", OPTIONS[k]);
    return 0;
}

int nvrtc_compile(const device *device, int architecture, const char *source, text *binary) {
    char target[32];
    snprintf(target, sizeof target, "-arch=sm_%d%s", architecture, target_suffix(architecture));
    const char *options[COUNT_OF(OPTIONS) + 1] = {target};
    memcpy(options + 1, OPTIONS, sizeof OPTIONS);

    nvrtcProgram program;
    if (api.nvrtcCreateProgram(&program, source, "kernel", 0, NULL, NULL)) return fail_host_memory();
    size_t length = 0;
    int status = 0;
    if (api.nvrtcCompileProgram(program, 1 + option_count(), options) || api.nvrtcGetCUBINSize(program, &length)) {
        text log = {0};
        if (!api.nvrtcGetProgramLogSize(program, &length) && text_extend(&log, length))
            api.nvrtcGetProgramLog(program, log.bytes);
        status = fail_to_compile(device, text_string(&log));
        text_free(&log);
    } else if (text_extend(binary, length)) {
        api.nvrtcGetCUBIN(program, binary->bytes);
    }
    api.nvrtcDestroyProgram(&program);
    return status;
}

void nvrtc_warm_up(const device *device, int architecture) {
    saved_error before;
    error_save(&before);
    text binary = {0};
    nvrtc_compile(device, architecture, "__global__ void entry(float *a) { *a = 1 / *a; }", &binary);
    text_free(&binary);
    error_restore(&before);
}
