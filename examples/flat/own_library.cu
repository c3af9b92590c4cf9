/* A user's own CUDA library, which works on the numbers that shoal_flat_export gives, from any thread.

     nvcc -shared -Xcompiler -fPIC own_library.cu -lcuda -o libown.so

   Each function returns 0 or CUDA's error code. */
#include <cuda.h>
#include <cuda_runtime.h>

namespace {

/* The caller's thread may have no current context, or another's. */
struct borrowed_context {
    CUresult result;
    explicit borrowed_context(long long context) : result(cuCtxPushCurrent((CUcontext)context)) {}
    ~borrowed_context() {
        CUcontext popped;
        if (result == CUDA_SUCCESS) cuCtxPopCurrent(&popped);
    }
};

__global__ void add_position(float *values, long long count) {
    const long long k = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (k < count) values[k] += (float)k;
}

} // namespace

/* In shoal's stream the kernel runs after shoal's earlier work and before its later work, with no waiting here. */
extern "C" int own_add_position(long long pointer, long long count, long long context, long long queue) {
    const borrowed_context own(context);
    if (own.result) return own.result;
    add_position<<<(unsigned)((count + 255) / 256), 256, 0, (cudaStream_t)queue>>>((float *)pointer, count);
    return cudaGetLastError();
}

/* Zeroed memory, for shoal_flat_wrap. */
extern "C" int own_allocate(long long bytes, long long context, long long queue, long long *pointer) {
    const borrowed_context own(context);
    if (own.result) return own.result;
    void *memory = nullptr;
    const cudaError_t error = cudaMalloc(&memory, (size_t)bytes);
    *pointer = (long long)memory;
    return error ? error : cudaMemsetAsync(memory, 0, (size_t)bytes, (cudaStream_t)queue);
}

extern "C" int own_release(long long pointer, long long context) {
    const borrowed_context own(context);
    return own.result ? (int)own.result : (int)cudaFree((void *)pointer);
}
