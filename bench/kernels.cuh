/* Hand-written kernels. Each may assume what the job list gives it: counts and widths that are powers of two. */
#include <cub/block/block_reduce.cuh>

#include "operands.cuh"

constexpr int STENCIL_ROWS = 4, DOT_LOADS = 4;

static __global__ void add_kernel(const float4 *__restrict__ a, const float4 *__restrict__ b,
                                  float4 *__restrict__ result) {
    const size_t i = thread_index();
    const float4 x = a[i], y = b[i];
    result[i] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}

static __global__ void saxpy_kernel(const float4 *__restrict__ a, float4 *__restrict__ b, float factor) {
    const size_t i = thread_index();
    const float4 x = a[i], y = b[i];
    b[i] = {y.x + factor * x.x, y.y + factor * x.y, y.z + factor * x.z, y.w + factor * x.w};
}

/* A thread does four columns of a few rows, so that most neighbours are in its registers. */
static __global__ void stencil_kernel(const float *__restrict__ a, float *__restrict__ b, int height, int width) {
    const int column = 4 * (int)thread_index(), top = STENCIL_ROWS * blockIdx.y;
    if (column >= width) return;
    const bool is_first = column == 0, is_last = column + 4 == width;
    float4 rows[STENCIL_ROWS + 2];
    float left[STENCIL_ROWS + 2], right[STENCIL_ROWS + 2];
#pragma unroll
    for (int k = 0; k < STENCIL_ROWS + 2; k++) {
        const float *from = a + (size_t)min(top + k, height - 1) * width + column;
        rows[k] = *(const float4 *)from;
        left[k] = from[is_first ? 0 : -1];
        right[k] = from[is_last ? 0 : 4];
    }
#pragma unroll
    for (int k = 1; k <= STENCIL_ROWS; k++) {
        if (top + k >= height - 1) return;
        const float4 up = rows[k - 1], row = rows[k], down = rows[k + 1];
        float *to = b + (size_t)(top + k) * width + column;
        float4 result = {BLEND(row.x, up.x, down.x, left[k], row.y), BLEND(row.y, up.y, down.y, row.x, row.z),
                         BLEND(row.z, up.z, down.z, row.y, row.w), BLEND(row.w, up.w, down.w, row.z, right[k])};
        if (is_first) result.x = to[0];
        if (is_last) result.w = to[3];
        *(float4 *)to = result;
    }
}

static __device__ unsigned arrivals;

/* One launch: the last block to arrive adds the partial sums, and writes the total to pinned host memory. */
static __global__ void dot_kernel(const float4 *__restrict__ a, const float4 *__restrict__ b, size_t count,
                                  double *partials, double *result) {
    using Reduce = cub::BlockReduce<double, THREADS>;
    __shared__ Reduce::TempStorage storage;
    __shared__ bool is_last;
    constexpr size_t tile = THREADS * DOT_LOADS;
    double total = 0;
    for (size_t i = blockIdx.x * tile + threadIdx.x; i < count; i += gridDim.x * tile) {
        float4 x[DOT_LOADS], y[DOT_LOADS];
#pragma unroll
        for (int k = 0; k < DOT_LOADS; k++) x[k] = a[i + k * THREADS], y[k] = b[i + k * THREADS];
#pragma unroll
        for (int k = 0; k < DOT_LOADS; k++)
            total += (double)(x[k].x * y[k].x) + x[k].y * y[k].y + x[k].z * y[k].z + x[k].w * y[k].w;
    }
    total = Reduce(storage).Sum(total);
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = total;
        __threadfence();
        is_last = atomicInc(&arrivals, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (!is_last) return;
    total = 0;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += THREADS) total += __ldcg(partials + i);
    total = Reduce(storage).Sum(total);
    if (threadIdx.x == 0) *result = total;
}

/* Atomic additions of doubles, so unlike shoal's its last bits change from run to run. */
static __global__ void bins_kernel(const float4 *__restrict__ a, const float4 *__restrict__ b, size_t count,
                                   double *totals) {
    static_assert(BIN_COUNT == THREADS, "a thread clears one bin, and passes it on");
    __shared__ double own[BIN_COUNT];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = thread_index(); i < count; i += gridDim.x * THREADS) {
        const float4 x = a[i], y = b[i];
        atomicAdd(own + BIN_OF(y.x), x.x);
        atomicAdd(own + BIN_OF(y.y), x.y);
        atomicAdd(own + BIN_OF(y.z), x.z);
        atomicAdd(own + BIN_OF(y.w), x.w);
    }
    __syncthreads();
    atomicAdd(totals + threadIdx.x, own[threadIdx.x]);
}

/* Square blocks keep a warp's pixels close together, and so their escape times. */
static __global__ void mandelbrot_kernel(float *counts, int width, float step) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    counts[(size_t)row * width + column] = (float)escape_time(row, column, step);
}

struct table {
    int values[16];
};

/* A thread runs the innermost range, with the table in constant memory, and makes no value past a mismatch. */
static __global__ void search_kernel(const __grid_constant__ table wanted, int side, unsigned long long *found) {
    const int pair = (int)thread_index(), i = pair / side, j = pair % side;
    const unsigned long long start = (unsigned long long)pair * side;
    if (i >= side || start > __ldcg(found)) return;
    for (int k = 0; k < side; k++) {
        int state = i, n = 0;
#pragma unroll
        for (; n < 16; n++) {
            state = NEXT_STATE(state, i, j, k, n);
            if (VALUE_OF(state) != wanted.values[n]) break;
        }
        if (n == 16) atomicMin(found, start + k);
    }
}
