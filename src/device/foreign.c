#include "device/foreign.h"

#include <stdlib.h>

#include "base/integer.h"
#include "device/driver.h"

typedef struct request {
    const device *device;
    void *handle; /* memory, or a queue */
    uint64_t bytes;
    bool is_other_first;
} request;

static int fail_to_wrap(const device *device, const char *cause, const char *cure) {
    return fail(SHOAL_ERROR_ARGUMENT, "this memory cannot be wrapped on %s, since %s: %s", device->name, cause, cure);
}

static int check_alignment(const device *device, const void *address, size_t alignment) {
    if ((uintptr_t)address % alignment == 0) return 0;
    return fail(SHOAL_ERROR_ARGUMENT,
                "this memory cannot be wrapped on %s, since it does not start on a multiple of %d bytes: copy it, or "
                "wrap the whole allocation and take the slice in a formula",
                device->name, (int)alignment);
}

static int check_size(const device *device, uint64_t size, uint64_t needed) {
    if (size >= needed) return 0;
    return fail(SHOAL_ERROR_SHAPE,
                "this memory cannot be wrapped on %s, since it has %llu bytes and the array needs %llu: allocate that "
                "many, or check the shape and type",
                device->name, (unsigned long long)size, (unsigned long long)needed);
}

/* The last vector may reach past the allocation, but being aligned it stays within the page. */
static int check_cuda_memory(const native *own, void *context) {
    const request *job = context;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                   CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    CUcontext owner = NULL; /* memory from a pool or a mapping has none */
    int ordinal = 0;
    CUdeviceptr address = (uintptr_t)job->handle, start = 0;
    size_t size = 0;
    void *answers[] = {&owner, &ordinal, &start, &size};
    if (cuda_driver->cuPointerGetAttributes(COUNT_OF(asked), asked, answers, address) || !size)
        return fail_to_wrap(job->device, "CUDA did not allocate it", "copy host memory with shoal_create");
    if (ordinal != job->device->ordinal)
        return fail_to_wrap(job->device, "it is on another card", "name that card as the device");
    if (owner && owner != own->context)
        return fail_to_wrap(job->device, "it belongs to another context", "allocate it in the card's primary context");
    TRY(check_alignment(job->device, job->handle, VECTOR_ALIGNMENT));
    return check_size(job->device, start + size - address, job->bytes);
}

#define QUERY(name, variable) opencl_driver->clGetMemObjectInfo(job->handle, name, sizeof(variable), &(variable), NULL)

/* A driver may check bounds, and then gives nothing of a vector that ends outside its buffer. */
static int check_opencl_memory(const native *own, void *context) {
    const request *job = context;
    void *owner = NULL, *parent = NULL, *host = NULL;
    cl_bitfield flags = 0;
    size_t size = 0;
    if (QUERY(CL_MEM_CONTEXT, owner) || QUERY(CL_MEM_ASSOCIATED_MEMOBJECT, parent) || QUERY(CL_MEM_HOST_PTR, host) ||
        QUERY(CL_MEM_FLAGS, flags) || QUERY(CL_MEM_SIZE, size) || owner != own->context)
        return fail_to_wrap(job->device, "it is no cl_mem of shoal's context",
                            "create it in the context that shoal_queue_of gives");
    if (parent)
        return fail_to_wrap(job->device, "it is a sub-buffer", "wrap the whole buffer and take the slice in a formula");
    if (flags & ~(cl_bitfield)(CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        return fail_to_wrap(job->device, "its flags restrict its use", "create it with CL_MEM_READ_WRITE");
    TRY(check_alignment(job->device, host, VECTOR_ALIGNMENT));
    return check_size(job->device, size, (uint64_t)round_up((int64_t)job->bytes, VECTOR_ALIGNMENT));
}

int buffer_wrap(device *device, void *handle, uint64_t bytes, size_t alignment, buffer **wrapped) {
    if (!bytes) { /* a loop's failed subscript is replaced by 0, so there must be an element there */
        TRY(buffer_acquire(device, 0, wrapped));
        (*wrapped)->sharing = EXPORTED;
        return 0;
    }
    if (!handle) return fail_to_wrap(device, "it is NULL", "allocate it first");
    if (bytes > device->largest_buffer)
        return fail_to_wrap(device, "the array is larger than the device allows", "check the shape");
    native_work *check = device->dialect == DIALECT_CUDA ? check_cuda_memory : check_opencl_memory;
    TRY(device_is_host(device) ? check_alignment(device, handle, alignment)
                               : device->backend->lend(device, check, &(request){device, handle, .bytes = bytes}));
    *wrapped = malloc(sizeof **wrapped);
    if (!*wrapped) return fail_host_memory();
    **wrapped = (buffer){.device = device, .handle = handle, .bytes = bytes, .sharing = WRAPPED};
    return 0;
}

static int wait_for_card(const native *own, void *context) {
    (void)own;
    (void)context;
    return cuda_driver->cuCtxSynchronize() ? SHOAL_ERROR_DEVICE : 0;
}

/* The pool reuses a buffer at once, trusting the order of its own queue, so an exported one needs more. CUDA can wait
   for streams that it is not told of. OpenCL cannot, but keeps a released buffer until their work is done. */
static void release_exported(buffer *released) {
    device *device = released->device;
    if (device->dialect == DIALECT_CUDA && !device->is_lost) device->backend->lend(device, wait_for_card, NULL);
    released->sharing = PRIVATE;
    released->release = NULL;
    if (device->dialect == DIALECT_OPENCL)
        buffer_discard(released);
    else
        buffer_release(released);
}

void buffer_release_shared(buffer *released) {
    if (released->sharing == PRIVATE) {
        buffer_release(released);
        return;
    }
    void (*release)(void *) = released->release, *context = released->release_context;
    saved_error before;
    error_save(&before);
    if (released->sharing == EXPORTED) {
        release_exported(released);
    } else {
        device_wait(released->device); /* a fault is kept by the device, for the next call to report */
        free(released);
    }
    if (release) release(context);
    error_restore(&before);
}

static int copy_handles(const native *own, void *context) {
    *(native *)context = *own;
    return 0;
}

int device_handles(device *device, native *handles) {
    *handles = (native){NULL, NULL, NULL};
    return device_is_host(device) ? 0 : device->backend->lend(device, copy_handles, handles);
}

static int fail_to_order(const device *device, int result) {
    return fail(SHOAL_ERROR_ARGUMENT,
                "%s cannot order its queue against this one (the driver's error %d): pass a queue of the context that "
                "shoal_queue_of gives",
                device->name, result);
}

static int order_cuda(const native *own, void *context) {
    const request *job = context;
    CUevent mark;
    CUresult result = cuda_driver->cuEventCreate(&mark, CU_EVENT_DISABLE_TIMING);
    if (result) return fail_to_order(job->device, result);
    result = cuda_driver->cuEventRecord(mark, job->is_other_first ? job->handle : own->queue);
    if (!result) result = cuda_driver->cuStreamWaitEvent(job->is_other_first ? own->queue : job->handle, mark, 0);
    cuda_driver->cuEventDestroy_v2(mark);
    return result ? fail_to_order(job->device, result) : 0;
}

static int order_opencl(const native *own, void *context) {
    const request *job = context;
    cl_command_queue first = job->is_other_first ? job->handle : own->queue;
    cl_command_queue second = job->is_other_first ? own->queue : job->handle;
    cl_event mark;
    cl_int result = opencl_driver->clEnqueueMarkerWithWaitList(first, 0, NULL, &mark);
    if (result) return fail_to_order(job->device, result);
    result = opencl_driver->clFlush(first);
    if (!result) result = opencl_driver->clEnqueueBarrierWithWaitList(second, 1, &mark, NULL);
    opencl_driver->clReleaseEvent(mark);
    return result ? fail_to_order(job->device, result) : 0;
}

int device_order(device *device, void *other, bool is_other_first) {
    if (device_is_host(device)) return 0;
    return device->backend->lend(device, device->dialect == DIALECT_CUDA ? order_cuda : order_opencl,
                                 &(request){device, other, .is_other_first = is_other_first});
}
