/* The opencl back end, on OpenCL 1.2's host calls. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/backend.h"
#include "device/driver.h"

static opencl_functions api;
const opencl_functions *const opencl_driver = &api;

enum { NVIDIA = 0x10DE, SMALLEST_GROUP = 256, MOST_RESIDENT_GROUPS = 32 };

static cl_device_id handles[FAMILY_CAPACITY];

typedef struct card {
    cl_device_id handle;
    cl_context context;
    cl_command_queue queue, beside;
    mutex launching; /* a kernel object holds its arguments between two calls */
    char options[128];
} card;

#define QUERY(handle, name, variable) api.clGetDeviceInfo(handle, name, sizeof(variable), &(variable), NULL)

/* OpenCL has no code for a fault. A queue that can no longer finish shows one. */
static int judge(device *device, cl_int result, const char *action) {
    if (!result) return 0;
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY)
        return fail(SHOAL_ERROR_MEMORY, "%s is out of memory: free arrays, work in pieces, or use another device",
                    device->name);
    char cause[96];
    snprintf(cause, sizeof cause, "it could not %s (OpenCL error %d)", action, result);
    if (api.clFinish(((card *)device->state)->queue)) return device_lose(device, cause);
    return fail(SHOAL_ERROR_DEVICE, "%s: %s", device->name, cause);
}

static int opencl_list(int capacity, int *count, bool *is_gpu) {
    void *library = library_open(OPENCL_FILE);
    if (!library) return fail(SHOAL_ERROR_DEVICE, "opencl needs its loader (%s): " OPENCL_LOADER_CURE, library_error());
    const char *missing = NULL;
    OPENCL_FUNCTIONS(VENDOR_LOAD)
    if (missing) return fail(SHOAL_ERROR_DEVICE, "the OpenCL loader lacks %s: update it", missing);

    cl_platform_id platforms[16];
    cl_uint platform_count = 0;
    if (api.clGetPlatformIDs(COUNT_OF(platforms), platforms, &platform_count)) platform_count = 0;
    for (int k = 0; k < (int)platform_count && k < COUNT_OF(platforms) && *count < capacity; k++) {
        const cl_bitfield kinds = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
        cl_uint room = (cl_uint)(capacity - *count), found = 0;
        if (!api.clGetDeviceIDs(platforms[k], kinds, room, handles + *count, &found))
            *count += (int)(found < room ? found : room);
    }
    for (int k = 0; k < *count; k++) {
        cl_bitfield kind = 0;
        QUERY(handles[k], CL_DEVICE_TYPE, kind);
        is_gpu[k] = kind & CL_DEVICE_TYPE_GPU;
    }
    if (*count) return 0;
    return fail(SHOAL_ERROR_DEVICE, "opencl finds no device: " OPENCL_DEVICE_CURE);
}

/* Loop bodies use plain C pointers. The prelude needs to know how this device makes one from a buffer's address. */
static const char *pointer_option(const device *device, cl_uint vendor, const char *version) {
    if (vendor == NVIDIA) return "-DPOINTERS_NVIDIA";
    if (!device->is_gpu) return "-DPOINTERS_FLAT";
    if (strncmp(version, "OpenCL 2", 8) == 0) return "-cl-std=CL2.0";
    return strncmp(version, "OpenCL 3", 8) == 0 ? "-cl-std=CL3.0" : "";
}

/* PoCL makes a binary by packing a folder of its own cache, and aborts on one that another process was writing to. So
   for a CPU's driver the source stands in for the binary, and that cache spares the compiling. */
static bool keeps_source(const device *device) { return !device->is_gpu; }

/* OpenCL's compiler may copy a warp's instruction into two branches, which only cards from 7.0 on can join. */
static void describe_nvidia(device *device, cl_device_id nvidia_card) {
    cl_uint major = 0, minor = 0;
    QUERY(nvidia_card, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, major);
    QUERY(nvidia_card, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, minor);
    device->has_fast_doubles = nvidia_has_fast_doubles((int)major, (int)minor);
    static _Atomic int is_portable;
    device->has_warps = major >= 7 && !system_switch("SHOAL_PORTABLE", &is_portable);
}

static int opencl_open(device *device) {
    card *card = device->state = calloc(1, sizeof *card);
    if (!card) return fail_host_memory();
    cl_device_id handle = card->handle = handles[device->ordinal];
    char name[256] = "", version[256] = "", driver[256] = "";
    cl_uint processors = 1, vendor = 0;
    cl_bitfield singles = 0, doubles = 0;
    size_t largest_group = 0;
    QUERY(handle, CL_DEVICE_NAME, name);
    QUERY(handle, CL_DEVICE_VERSION, version);
    QUERY(handle, CL_DRIVER_VERSION, driver);
    QUERY(handle, CL_DEVICE_VENDOR_ID, vendor);
    QUERY(handle, CL_DEVICE_MAX_COMPUTE_UNITS, processors);
    QUERY(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE, largest_group);
    QUERY(handle, CL_DEVICE_SINGLE_FP_CONFIG, singles);
    QUERY(handle, CL_DEVICE_DOUBLE_FP_CONFIG, doubles);
    QUERY(handle, CL_DEVICE_GLOBAL_MEM_SIZE, device->memory);
    QUERY(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer);
    QUERY(handle, CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory);
    QUERY(handle, CL_DEVICE_MAX_PARAMETER_SIZE, device->argument_bytes);
    if (device->largest_buffer > PTRDIFF_MAX) device->largest_buffer = PTRDIFF_MAX; /* for a 32-bit host */
    snprintf(device->model, sizeof device->model, "%.120s", name);
    device->processors = (int)processors;
    device->largest_group = largest_group < 1024 ? (int)largest_group : 1024;
    device->has_doubles = doubles != 0;
    if (vendor == NVIDIA) describe_nvidia(device, handle);
    if (largest_group < SMALLEST_GROUP)
        return fail(SHOAL_ERROR_DEVICE, "%s (%s) allows groups of %zu threads, and shoal needs %d: use another device",
                    device->name, name, largest_group, SMALLEST_GROUP);

    snprintf(card->options, sizeof card->options, "-w %s %s", pointer_option(device, vendor, version),
             singles & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? "-cl-fp32-correctly-rounded-divide-sqrt" : "");
    text_print(&device->identity, "%s; %s; %s; %s; %s", name, version, driver, card->options,
               keeps_source(device) ? "source" : "binary");
    mutex_reset(&card->launching);
    cl_int result;
    card->context = api.clCreateContext(NULL, 1, &handle, NULL, NULL, &result);
    if (!result) card->queue = api.clCreateCommandQueue(card->context, handle, 0, &result);
    if (!result) card->beside = api.clCreateCommandQueue(card->context, handle, 0, &result);
    if (!result) return 0;
    return fail(SHOAL_ERROR_DEVICE, "%s (%s) cannot start (OpenCL error %d): check its driver with clinfo",
                device->name, name, result);
}

static int opencl_allocate(device *device, size_t bytes, void **handle) {
    cl_int result;
    *handle = api.clCreateBuffer(((card *)device->state)->context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    const bool is_full = result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_RESOURCES ||
                         result == CL_OUT_OF_HOST_MEMORY || result == CL_INVALID_BUFFER_SIZE;
    return is_full ? SHOAL_ERROR_MEMORY : judge(device, result, "allocate memory");
}

static void opencl_release(device *device, void *handle) {
    api.clFinish(((card *)device->state)->queue); /* so that the memory is free on return */
    api.clReleaseMemObject(handle);
}

static bool opencl_pin(device *device, size_t bytes, stage *stage) {
    const card *card = device->state;
    cl_int result;
    cl_mem pinned = api.clCreateBuffer(card->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &result);
    if (result) return false;
    stage->memory =
        api.clEnqueueMapBuffer(card->queue, pinned, true, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &result);
    if (result) api.clReleaseMemObject(pinned);
    return !result;
}

static int opencl_copy(device *device, direction direction, void *handle, size_t offset, void *host, size_t bytes,
                       stage *stage) {
    const card *card = device->state;
    cl_command_queue queue = direction & BESIDE ? card->beside : card->queue;
    cl_event *mark = stage ? &stage->mark : NULL;
    if (mark && *mark) {
        api.clReleaseEvent(*mark);
        *mark = NULL;
    }
    cl_int result = direction == WITHIN ? api.clEnqueueCopyBuffer(queue, host, handle, 0, offset, bytes, 0, NULL, NULL)
                    : !(direction & TO_HOST)
                        ? api.clEnqueueWriteBuffer(queue, handle, !stage, offset, bytes, host, 0, NULL, mark)
                        : api.clEnqueueReadBuffer(queue, handle, !stage, offset, bytes, host, 0, NULL, mark);
    if (!result && (stage || direction == WITHIN)) result = api.clFlush(queue);
    return judge(device, result, "copy memory");
}

static int opencl_wait(device *device, stage *stage) {
    if (stage && !stage->mark) return 0;
    const cl_int result = stage ? api.clWaitForEvents(1, &stage->mark) : api.clFinish(((card *)device->state)->queue);
    return judge(device, result, "finish its work");
}

static void opencl_doze(device *device) {
    cl_command_queue queue = ((card *)device->state)->queue;
    cl_event end;
    if (api.clEnqueueMarkerWithWaitList(queue, 0, NULL, &end)) return;
    api.clFlush(queue);
    cl_int state = CL_COMPLETE; /* it counts down to this, and below it for a failure */
    for (const double start = system_time();
         !api.clGetEventInfo(end, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) &&
         state > CL_COMPLETE;)
        system_doze(start);
    api.clReleaseEvent(end);
}

/* NVIDIA's log calls every file <kernel>. Where the source has a user's own text, this gives its lines their place. */
static void restore_lines(const char *source, text *log) {
    const char *own = strstr(source, "#line 1 \"source\""), *const name = "<kernel>:", *at = text_string(log);
    if (!own) return;
    long before = 1;
    for (const char *c = source; c < own; c++) before += *c == '\n';
    text restored = {0};
    for (char *found, *rest; (found = strstr(at, name)); at = rest) {
        const long line = strtol(found + strlen(name), &rest, 10);
        text_print(&restored, "%.*ssource:%ld", (int)(found - at), at, line > before ? line - before : line);
    }
    text_add(&restored, at);
    text_free(log);
    *log = restored;
}

static int build(device *device, cl_program program, const char *source) {
    const card *card = device->state;
    if (!api.clBuildProgram(program, 1, &card->handle, card->options, NULL, NULL)) return 0;
    text log = {0};
    size_t length = 0;
    if (!api.clGetProgramBuildInfo(program, card->handle, CL_PROGRAM_BUILD_LOG, 0, NULL, &length) &&
        text_extend(&log, length))
        api.clGetProgramBuildInfo(program, card->handle, CL_PROGRAM_BUILD_LOG, length, log.bytes, NULL);
    restore_lines(source, &log);
    const int status = fail_to_compile(device, text_string(&log));
    text_free(&log);
    return status;
}

/* OpenCL C cannot ask that so many groups fit a multiprocessor. NVIDIA's binaries are PTX, which can. */
static void limit_registers(const char *source, text *binary) {
    static const char request[] = "#define SHOAL_RESIDENT_GROUPS ";
    const char *asked = strstr(source, request), *bounds = strstr(text_string(binary), "\n.reqntid ");
    const long groups = asked ? strtol(asked + strlen(request), NULL, 10) : 0;
    if (groups < 1 || groups > MOST_RESIDENT_GROUPS || !bounds) return;
    const size_t before = (size_t)(bounds - binary->bytes);
    text limited = {0};
    text_add_bytes(&limited, binary->bytes, before);
    text_print(&limited, "\n.minnctapersm %ld", groups);
    text_add_bytes(&limited, bounds, binary->length - before);
    text_free(binary);
    *binary = limited;
}

static int opencl_compile(device *device, const char *source, text *binary) {
    if (keeps_source(device)) { /* loading builds it */
        text_add(binary, source);
        return 0;
    }
    cl_int result;
    cl_program program = api.clCreateProgramWithSource(((card *)device->state)->context, 1, &source, NULL, &result);
    TRY(judge(device, result, "take a kernel's source"));
    int status = build(device, program, source);
    if (!status) {
        size_t length = 0;
        result = api.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof length, &length, NULL);
        if (!result && text_extend(binary, length))
            result = api.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary->bytes, &binary->bytes, NULL);
        status = judge(device, result, "give a kernel's binary");
        if (!status && device->has_warps) limit_registers(source, binary);
    }
    api.clReleaseProgram(program);
    return status;
}

static int opencl_load(device *device, const char *binary, size_t length, void **function) {
    const card *card = device->state;
    const unsigned char *bytes = (const unsigned char *)binary;
    cl_int result;
    cl_program program =
        keeps_source(device)
            ? api.clCreateProgramWithSource(card->context, 1, &binary, &length, &result)
            : api.clCreateProgramWithBinary(card->context, 1, &card->handle, &length, &bytes, NULL, &result);
    TRY(judge(device, result, "take a kernel's binary"));
    const int status = build(device, program, "");
    if (!status) *function = api.clCreateKernel(program, "entry", &result);
    api.clReleaseProgram(program);
    return status ? status : judge(device, result, "load a kernel");
}

/* A CPU's driver compiles kernels as they start, on a thread of its own, and PoCL crashes if the process exits
   meanwhile. Its work would only compete with the caller's for the cores, so it is waited for. */
static cl_int submit(const device *device) {
    const card *card = device->state;
    return device->is_gpu ? api.clFlush(card->queue) : api.clFinish(card->queue);
}

static int opencl_launch(device *device, void *function, const launch *launch) {
    card *card = device->state;
    const size_t group = (size_t)launch->group_size, threads = (size_t)launch->groups * group;
    cl_int result = 0;
    mutex_lock(&card->launching);
    for (int k = 0; k < launch->count && !result; k++)
        result = api.clSetKernelArg(function, (cl_uint)k, launch->sizes[k], launch->values[k]);
    if (!result) result = api.clEnqueueNDRangeKernel(card->queue, function, 1, NULL, &threads, &group, 0, NULL, NULL);
    mutex_unlock(&card->launching);
    return judge(device, result ? result : submit(device), "launch a kernel");
}

static int opencl_lend(device *device, native_work *work, void *context) {
    const card *card = device->state;
    const int status = work(&(native){card->handle, card->context, card->queue}, context);
    TRY(judge(device, status ? api.clFinish(card->queue) : api.clFlush(card->queue), "run a library's kernel"));
    return status;
}

const backend opencl_backend = {
    .dialect = DIALECT_OPENCL,
    .list = opencl_list,
    .open = opencl_open,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .pin = opencl_pin,
    .copy = opencl_copy,
    .wait = opencl_wait,
    .doze = opencl_doze,
    .compile = opencl_compile,
    .load = opencl_load,
    .launch = opencl_launch,
    .lend = opencl_lend,
};
