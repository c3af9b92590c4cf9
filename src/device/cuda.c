/* The cuda back end, on the driver's interface. It shares each card's primary context with the rest of the process. */
#include <stdlib.h>

#include "base/workers.h"
#include "device/backend.h"
#include "device/driver.h"
#include "device/nvrtc.h"

static cuda_functions api;
const cuda_functions *const cuda_driver = &api;

typedef struct card {
    CUcontext context;
    CUstream stream, beside;
    int architecture;
} card;

const char *cuda_explain(CUresult result) {
    const char *message = NULL;
    api.cuGetErrorString(result, &message);
    return message ? message : "an unknown CUDA error";
}

/* The current context belongs to the thread, which may be using another card: borrow it and give it back. */
static card *enter(const device *device) {
    card *card = device->state;
    api.cuCtxPushCurrent_v2(card->context);
    return card;
}

static void leave(void) {
    CUcontext popped;
    api.cuCtxPopCurrent_v2(&popped);
}

/* Leaves, and turns a result into a status. After a fault every call fails, which tells it from a passing error. */
static int finish(device *device, CUresult result, const char *action) {
    const CUresult lasting = result ? api.cuStreamSynchronize(((card *)device->state)->stream) : 0;
    leave();
    if (!result) return 0;
    if (lasting) return device_lose(device, cuda_explain(lasting));
    return fail(result == CUDA_ERROR_OUT_OF_MEMORY ? SHOAL_ERROR_MEMORY : SHOAL_ERROR_DEVICE, "%s could not %s: %s",
                device->name, action, cuda_explain(result));
}

static int cuda_list(int capacity, int *count, bool *is_gpu) {
    if (sizeof(void *) < sizeof(CUdeviceptr))
        return fail(SHOAL_ERROR_DEVICE, "cuda needs a 64-bit program, and this one has 32 bits: use opencl");
    void *library = library_open(CUDA_FILE);
    if (!library)
        return fail(SHOAL_ERROR_DEVICE, "cuda needs NVIDIA's driver (%s): install it, or use another device",
                    library_error());
    const char *missing = NULL;
    CUDA_FUNCTIONS(VENDOR_LOAD)
    if (missing) return fail(SHOAL_ERROR_DEVICE, "NVIDIA's driver lacks %s: update it", missing);
    CUDA_GRAPH_FUNCTIONS(VENDOR_LOAD)
    api.has_graphs = !missing;
    CUresult result = api.cuInit(0);
    if (!result) result = api.cuDeviceGetCount(count);
    if (!result && !*count) result = CUDA_ERROR_NO_DEVICE;
    if (result)
        return fail(SHOAL_ERROR_DEVICE, "cuda cannot start (%s): check the card with nvidia-smi, or use another device",
                    cuda_explain(result));
    if (*count > capacity) *count = capacity;
    for (int k = 0; k < *count; k++) is_gpu[k] = true;
    return 0;
}

typedef struct opening {
    const device *device;
    CUdevice handle;
    CUresult result;
} opening;

/* A context takes a fifth of a second to make, which is time enough for NVRTC to load the rest of itself. */
static void open_part(void *context, int64_t part) {
    opening *job = context;
    card *card = job->device->state;
    if (part)
        nvrtc_warm_up(job->device, card->architecture);
    else
        job->result = api.cuDevicePrimaryCtxRetain(&card->context, job->handle);
}

static int cuda_open(device *device) {
    CUdevice handle = 0;
    int major = 0, minor = 0, driver = 0, local_memory = 48 << 10;
    size_t memory = 0;
    CUresult result = api.cuDeviceGet(&handle, device->ordinal);
    if (!result) result = api.cuDriverGetVersion(&driver);
    if (!result) result = api.cuDeviceGetName(device->model, sizeof device->model, handle);
    if (!result) result = api.cuDeviceTotalMem_v2(&memory, handle);
    if (!result)
        result = api.cuDeviceGetAttribute(&device->processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, handle);
    if (!result) result = api.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle);
    if (!result) result = api.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, handle);
    if (!result) TRY(nvrtc_open(device, 10 * major + minor, driver));
    if (!result && nvrtc_has_exact_target(10 * major + minor))
        result = api.cuDeviceGetAttribute(&local_memory, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, handle);

    card *card = device->state = calloc(1, sizeof *card);
    if (!card) return fail_host_memory();
    card->architecture = 10 * major + minor;
    opening job = {device, handle, result};
    if (!result) workers_run(workers_count() > 1 ? 2 : 1, open_part, &job);
    result = job.result;
    if (!result) {
        result = api.cuStreamCreate(&enter(device)->stream, CU_STREAM_NON_BLOCKING);
        if (!result) result = api.cuStreamCreate(&card->beside, CU_STREAM_NON_BLOCKING);
        leave();
    }
    if (result)
        return fail(SHOAL_ERROR_DEVICE, "%s cannot start (%s): check the card with nvidia-smi", device->name,
                    cuda_explain(result));
    device->memory = device->largest_buffer = memory;
    device->argument_bytes = 4096;
    device->largest_group = 1024;
    device->local_memory = (uint64_t)local_memory;
    device->has_doubles = true;
    device->has_warps = true;
    device->has_fast_doubles = nvidia_has_fast_doubles(major, minor);
    return 0;
}

static int cuda_allocate(device *device, size_t bytes, void **handle) {
    CUdeviceptr address = 0;
    enter(device);
    const CUresult result = api.cuMemAlloc_v2(&address, bytes);
    *handle = (void *)(uintptr_t)address;
    if (result != CUDA_ERROR_OUT_OF_MEMORY) return finish(device, result, "allocate memory");
    leave();
    return SHOAL_ERROR_MEMORY;
}

static void cuda_release(device *device, void *handle) {
    api.cuStreamSynchronize(enter(device)->stream); /* the driver does not promise to wait for work that uses it */
    api.cuMemFree_v2((uintptr_t)handle);
    leave();
}

static bool cuda_pin(device *device, size_t bytes, stage *stage) {
    enter(device);
    const bool pinned = (stage->mark || !api.cuEventCreate(&stage->mark, CU_EVENT_DISABLE_TIMING)) &&
                        !api.cuMemHostAlloc(&stage->memory, bytes, 0);
    leave();
    return pinned;
}

static int cuda_copy(device *device, direction direction, void *handle, size_t offset, void *host, size_t bytes,
                     stage *stage) {
    const card *card = enter(device);
    CUstream stream = direction & BESIDE ? card->beside : card->stream;
    const CUdeviceptr address = (uintptr_t)handle + offset;
    if (direction == WITHIN)
        return finish(device, api.cuMemcpyDtoDAsync_v2(address, (uintptr_t)host, bytes, stream), "copy memory");
    CUresult result = !(direction & TO_HOST) ? api.cuMemcpyHtoDAsync_v2(address, host, bytes, stream)
                                             : api.cuMemcpyDtoHAsync_v2(host, address, bytes, stream);
    if (!result) result = stage ? api.cuEventRecord(stage->mark, stream) : api.cuStreamSynchronize(stream);
    return finish(device, result, "copy memory");
}

static int cuda_wait(device *device, stage *stage) {
    CUstream stream = enter(device)->stream;
    return finish(device, stage ? api.cuEventSynchronize(stage->mark) : api.cuStreamSynchronize(stream),
                  "finish its work");
}

static void cuda_doze(device *device) {
    CUstream stream = enter(device)->stream;
    for (const double start = system_time(); api.cuStreamQuery(stream) == CUDA_ERROR_NOT_READY;) system_doze(start);
    leave();
}

static int cuda_compile(device *device, const char *source, text *binary) {
    return nvrtc_compile(device, ((card *)device->state)->architecture, source, binary);
}

static int cuda_load(device *device, const char *binary, size_t length, void **function) {
    (void)length;
    CUmodule module;
    enter(device);
    CUresult result = api.cuModuleLoadData(&module, binary);
    if (!result) result = api.cuModuleGetFunction(function, module, "entry");
    return finish(device, result, "load a kernel");
}

static int cuda_launch(device *device, void *function, const launch *launch) {
    CUstream stream = enter(device)->stream;
    const CUresult result = api.cuLaunchKernel(function, (unsigned)launch->groups, 1, 1, (unsigned)launch->group_size,
                                               1, 1, 0, stream, (void **)launch->values, NULL);
    return finish(device, result, "launch a kernel");
}

static int cuda_lend(device *device, native_work *work, void *context) {
    const card *card = enter(device);
    const int status = work(&(native){.context = card->context, .queue = card->stream}, context);
    const CUresult lasting = status ? api.cuStreamSynchronize(card->stream) : 0;
    leave();
    return lasting ? device_lose(device, cuda_explain(lasting)) : status;
}

const backend cuda_backend = {
    .dialect = DIALECT_CUDA,
    .list = cuda_list,
    .open = cuda_open,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .pin = cuda_pin,
    .copy = cuda_copy,
    .wait = cuda_wait,
    .doze = cuda_doze,
    .compile = cuda_compile,
    .load = cuda_load,
    .launch = cuda_launch,
    .lend = cuda_lend,
};
