#include "device/nvrtc.h"

#include <stdio.h>
#include <string.h>

#include "device/backend.h"
#include "device/cuda_api.h"

static struct { NVRTC_FUNCTIONS(VENDOR_POINTER) } api;

static int major, minor;

static const char *const OPTIONS[] = {"-default-device", "-std=c++20", "-fmad=false", "-w"};

/* The newest first, but none that is newer than the driver, which could not load its cubins. */
static void *find_library(int driver) {
    static const struct {
        int driver;
        const char *name;
    } releases[] = {{13000, "libnvrtc.so.13"}, {12000, "libnvrtc.so.12"}, {11020, "libnvrtc.so.11.2"}};
    const char *chosen = system_setting("SHOAL_NVRTC"), *toolkit = system_setting("CUDA_HOME");
    if (chosen) return library_open(chosen);
    void *library = NULL;
    for (int k = 0; k < COUNT_OF(releases) && !library; k++) {
        if (releases[k].driver > driver) continue;
        char path[4096];
        snprintf(path, sizeof path, "%s/lib64/%s", toolkit ? toolkit : "/usr/local/cuda", releases[k].name);
        library = library_open(releases[k].name);
        if (!library) library = library_open(path);
    }
    return library;
}

static int load(int driver) {
    void *library = find_library(driver);
    if (!library)
        return fail(SHOAL_ERROR_DEVICE,
                    "cuda needs NVRTC, NVIDIA's run-time compiler, which the driver lacks (%s): install "
                    "the CUDA toolkit %d or set SHOAL_NVRTC to libnvrtc's path; opencl needs neither",
                    library_error(), driver / 1000);
    const char *missing = NULL;
    NVRTC_FUNCTIONS(VENDOR_LOAD)
    if (missing)
        return fail(SHOAL_ERROR_DEVICE, "this NVRTC lacks %s: install the CUDA toolkit 11.2 or later", missing);
    api.nvrtcVersion(&major, &minor);

    /* NVRTC looks for its built-ins by bare name, and so misses them in its own folder unless they are loaded. */
    const char *own = library_path(&api.nvrtcVersion), *slash = own ? strrchr(own, '/') : NULL;
    if (slash) {
        char path[4096];
        snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - own), own, major, minor);
        library_open(path);
    }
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

int nvrtc_open(device *device, int architecture, int driver) {
    if (!major) TRY(load(driver));
    if (!supports(architecture))
        return fail(SHOAL_ERROR_DEVICE,
                    "NVRTC %d.%d cannot compile for the %s (sm_%d): set SHOAL_NVRTC to a release that "
                    "can, or use opencl",
                    major, minor, device->model, architecture);
    text_print(&device->identity, "NVRTC %d.%d sm_%d", major, minor, architecture);
    for (int k = 0; k < COUNT_OF(OPTIONS); k++) text_print(&device->identity, " %s", OPTIONS[k]);
    return 0;
}

int nvrtc_compile(const device *device, int architecture, const char *source, text *binary) {
    char target[32];
    snprintf(target, sizeof target, "-arch=sm_%d", architecture);
    const char *options[COUNT_OF(OPTIONS) + 1] = {target};
    memcpy(options + 1, OPTIONS, sizeof OPTIONS);

    nvrtcProgram program;
    if (api.nvrtcCreateProgram(&program, source, "kernel", 0, NULL, NULL)) return fail_host_memory();
    size_t length = 0;
    int status = 0;
    if (api.nvrtcCompileProgram(program, COUNT_OF(options), options) || api.nvrtcGetCUBINSize(program, &length)) {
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
