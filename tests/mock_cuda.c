/* A stand-in for NVIDIA's driver: an H100 whose memory is the host's, and which loads any kernel and runs none.

   Faults come from the environment, which is read at each call:
     MOCK_CUDA_CARDS=n     how many cards there are (1)
     MOCK_CUDA_DRIVER=n    the driver's version (13000)
     MOCK_CUDA_MAJOR=n     the cards' compute capability is n.0 (9)
     MOCK_CUDA_TOTAL=bytes the card's memory
     MOCK_CUDA_FREE=bytes  allocations fail beyond this total, as if other processes held the rest
     MOCK_CUDA_NO_PINNING  host memory cannot be pinned
     MOCK_CUDA_FAULT       a launch faults: it returns success, and every later call fails

   A test may look up mock_cuda_trace, a hash of the sizes of all launches in order, and mock_cuda_graphs, the number of
   graphs that exist. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/cuda_api.h"

/* So that a definition here cannot drift from what the library calls. */
#define PROTOTYPE(result, name, parameters) result name parameters;
CUDA_FUNCTIONS(PROTOTYPE)
CUDA_GRAPH_FUNCTIONS(PROTOTYPE)

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, ILLEGAL_ADDRESS = 700, HEADER = 256 };

static atomic_int fault;
static atomic_size_t held;
static _Thread_local int contexts;
static char handle;

_Atomic uint64_t mock_cuda_trace;
atomic_int mock_cuda_graphs;

static long long setting(const char *name, long long otherwise) {
    const char *value = getenv(name);
    return value ? strtoll(value, NULL, 10) : otherwise;
}

static CUresult state(void) { return contexts ? fault : INVALID_CONTEXT; }
static char *host_of(CUdeviceptr address) { return (char *)(uintptr_t)address; }

static CUresult give_handle(void **made) {
    *made = &handle;
    return state();
}

CUresult cuInit(unsigned flags) {
    return flags ? INVALID_VALUE : setting("MOCK_CUDA_CARDS", 1) ? 0 : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorString(CUresult result, const char **message) {
    *message = result == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
               : result == CUDA_ERROR_NO_DEVICE   ? "no CUDA-capable device is detected"
               : result == ILLEGAL_ADDRESS        ? "an illegal memory access was encountered"
               : result == INVALID_CONTEXT        ? "invalid device context"
                                                  : "invalid argument";
    return 0;
}

/* NVRTC calls this without checking that it exists, to reach the driver's cache of kernels. It can do without. */
CUresult cuGetExportTable(const void **table, const void *identifier) {
    (void)identifier;
    *table = NULL;
    return INVALID_VALUE;
}

CUresult cuDriverGetVersion(int *version) {
    *version = (int)setting("MOCK_CUDA_DRIVER", 13000);
    return 0;
}

CUresult cuDeviceGetCount(int *count) {
    *count = (int)setting("MOCK_CUDA_CARDS", 1);
    return 0;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return 0;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    snprintf(name, (size_t)length, "mock card %d", device);
    return 0;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    (void)device;
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 132; return 0;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = (int)setting("MOCK_CUDA_MAJOR", 9); return 0;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 0; return 0;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = 227 << 10; return 0;
    default: return INVALID_VALUE;
    }
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
    (void)device;
    *bytes = (size_t)setting("MOCK_CUDA_TOTAL", (int64_t)80 << 30);
    return 0;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    (void)device;
    *context = &handle;
    return 0;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    contexts++;
    return context ? 0 : INVALID_CONTEXT;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    if (!contexts--) abort(); /* that would take the host program's own context from it */
    *context = &handle;
    return 0;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) { return flags > 1 ? INVALID_VALUE : give_handle(stream); }
CUresult cuStreamQuery(CUstream stream) { return cuStreamSynchronize(stream); }

CUresult cuStreamSynchronize(CUstream stream) { return stream ? state() : INVALID_VALUE; }
CUresult cuEventCreate(CUevent *event, unsigned flags) { return flags > 7 ? INVALID_VALUE : give_handle(event); }
CUresult cuEventDestroy_v2(CUevent event) { return event ? state() : INVALID_VALUE; }
CUresult cuCtxSynchronize(void) { return state(); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
    (void)stream; /* NULL is the default stream */
    return event ? state() : INVALID_VALUE;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return flags ? INVALID_VALUE : cuEventRecord(event, stream);
}

CUresult cuEventSynchronize(CUevent event) { return event ? state() : INVALID_VALUE; }

/* Each allocation has this before it. */
typedef struct header {
    size_t bytes;
    struct header *next;
} header;

static header *allocations;
static pthread_mutex_t allocations_lock = PTHREAD_MUTEX_INITIALIZER;

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
    if (state()) return state();
    if (!bytes) return INVALID_VALUE;
    header *block = held + bytes > (size_t)setting("MOCK_CUDA_FREE", INT64_MAX) ? NULL : calloc(1, HEADER + bytes);
    if (!block) return CUDA_ERROR_OUT_OF_MEMORY;
    pthread_mutex_lock(&allocations_lock);
    *block = (header){bytes, allocations};
    allocations = block;
    pthread_mutex_unlock(&allocations_lock);
    held += bytes;
    *address = (uintptr_t)block + HEADER;
    return 0;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    header *block = (header *)host_of(address - HEADER), **link = &allocations;
    pthread_mutex_lock(&allocations_lock);
    while (*link != block) link = &(*link)->next;
    *link = block->next;
    pthread_mutex_unlock(&allocations_lock);
    held -= block->bytes;
    free(block);
    return state();
}

/* All memory is said to be on the first card. As with the real driver, an unknown address is no error. */
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *asked, void **answers, CUdeviceptr address) {
    pthread_mutex_lock(&allocations_lock);
    const header *block = allocations;
    while (block && address - ((uintptr_t)block + HEADER) >= block->bytes) block = block->next;
    for (unsigned k = 0; k < count && block; k++) {
        if (asked[k] == CU_POINTER_ATTRIBUTE_CONTEXT) *(CUcontext *)answers[k] = &handle;
        if (asked[k] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) *(int *)answers[k] = 0;
        if (asked[k] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) *(CUdeviceptr *)answers[k] = (uintptr_t)block + HEADER;
        if (asked[k] == CU_POINTER_ATTRIBUTE_RANGE_SIZE) *(size_t *)answers[k] = block->bytes;
    }
    pthread_mutex_unlock(&allocations_lock);
    return state();
}

CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    (void)flags;
    if (state()) return state();
    *memory = getenv("MOCK_CUDA_NO_PINNING") ? NULL : malloc(bytes);
    return *memory ? 0 : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    const CUresult result = cuStreamSynchronize(stream);
    if (!result) memcpy(host_of(to), from, bytes);
    return result;
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    const CUresult result = cuStreamSynchronize(stream);
    if (!result) memcpy(to, host_of(from), bytes);
    return result;
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return cuMemcpyHtoDAsync_v2(to, host_of(from), bytes, stream);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) { return image ? give_handle(module) : INVALID_VALUE; }

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    return module && name ? give_handle(function) : INVALID_VALUE;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments,
                        void **extra) {
    const unsigned threads = block_x * block_y * block_z;
    if (!function || !stream || !arguments || extra || shared_bytes > 48 << 10 || !threads || threads > 1024 ||
        grid_x - 1 >= INT32_MAX || grid_y - 1 >= 65535 || grid_z - 1 >= 65535)
        return INVALID_VALUE;
    const CUresult result = state();
    mock_cuda_trace = 31 * mock_cuda_trace + (uint64_t)grid_x * threads;
    if (getenv("MOCK_CUDA_FAULT")) fault = ILLEGAL_ADDRESS;
    return result;
}

/* A graph must be one chain. A node's handle is its place, counted from 1. */
typedef struct graph {
    size_t count;
    CUDA_KERNEL_NODE_PARAMS *nodes;
} graph;

CUresult cuGraphCreate(CUgraph *made, unsigned flags) {
    if (flags || state()) return flags ? INVALID_VALUE : state();
    *made = calloc(1, sizeof(graph));
    mock_cuda_graphs++;
    return 0;
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *made, CUgraph outline, const CUgraphNode *after, size_t count,
                                 const CUDA_KERNEL_NODE_PARAMS *node) {
    graph *own = outline;
    if (count != (own->count > 0) || (count && (uintptr_t)*after != own->count)) return INVALID_VALUE;
    CUDA_KERNEL_NODE_PARAMS *grown = realloc(own->nodes, (own->count + 1) * sizeof *node);
    if (!grown) return CUDA_ERROR_OUT_OF_MEMORY;
    own->nodes = grown;
    own->nodes[own->count++] = *node;
    *made = (CUgraphNode)own->count;
    return state();
}

/* It takes the outline's nodes, which the library has no more use for. */
CUresult cuGraphInstantiateWithFlags(CUgraphExec *made, CUgraph outline, unsigned long long flags) {
    const CUresult result = cuGraphCreate(made, (unsigned)flags);
    if (result) return result;
    *(graph *)*made = *(graph *)outline;
    *(graph *)outline = (graph){0};
    return 0;
}

CUresult cuGraphDestroy(CUgraph outline) {
    free(((graph *)outline)->nodes);
    free(outline);
    mock_cuda_graphs--;
    return state();
}

CUresult cuGraphExecDestroy(CUgraphExec made) { return cuGraphDestroy(made); }

CUresult cuGraphLaunch(CUgraphExec made, CUstream stream) {
    const graph *own = made;
    CUresult result = 0;
    for (const CUDA_KERNEL_NODE_PARAMS *at = own->nodes; at < own->nodes + own->count && !result; at++)
        result = cuLaunchKernel(at->func, at->gridDimX, at->gridDimY, at->gridDimZ, at->blockDimX, at->blockDimY,
                                at->blockDimZ, at->sharedMemBytes, stream, at->kernelParams, at->extra);
    return result;
}
