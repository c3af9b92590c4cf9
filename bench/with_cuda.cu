/* The jobs, done by hand-written CUDA or, given the argument "cub", by CUB. */
#include <cstring>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>

#include "kernels.cuh"
#include "worker.h"

constexpr size_t SCRATCH_BYTES = 1 << 20;

static float *a, *b, *made;
static void *scratch, *pinned;
static int dot_blocks;
static table wanted;

static void check(cudaError_t error) {
    if (error != cudaSuccess) fail(cudaGetErrorString(error));
}

static void synchronise() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

static unsigned pieces(int64_t count, int size) { return (unsigned)((count + size - 1) / size); }
static size_t bytes() { return current.count * sizeof(float); }

static float *seeded(int seed) {
    float *values;
    check(cudaMalloc(&values, bytes()));
    fill_kernel<<<pieces(current.count, THREADS), THREADS>>>(values, current.count, seed);
    return values;
}

static void prepare() {
    a = current.operands > 0 ? seeded(1) : nullptr;
    b = current.operands > 1 ? seeded(2) : nullptr;
    made = seeded(3);
    if (!strcmp(current.kind, "search")) generate(wanted.values, HIDDEN_KEY(current.width));
    synchronise();
}

static void release() {
    for (float *values : {a, b, made}) check(cudaFree(values));
}

static void copy() { check(cudaMemcpyAsync(b, a, bytes(), cudaMemcpyDeviceToDevice)); }
static void upload() { check(cudaMemcpy(a, current.host, bytes(), cudaMemcpyHostToDevice)); }
static void download() { check(cudaMemcpy(current.host, a, bytes(), cudaMemcpyDeviceToHost)); }

static void add() {
    add_kernel<<<pieces(current.count / 4, THREADS), THREADS>>>((float4 *)a, (float4 *)b, (float4 *)made);
}

static void saxpy() {
    saxpy_kernel<<<pieces(current.count / 4, THREADS), THREADS>>>((float4 *)a, (float4 *)b, SAXPY_FACTOR);
}

static void stencil() {
    const dim3 grid(pieces(current.width / 4, THREADS), pieces(current.height - 2, STENCIL_ROWS));
    stencil_kernel<<<grid, THREADS>>>(a, b, (int)current.height, (int)current.width);
}

static void dot() {
    dot_kernel<<<dot_blocks, THREADS>>>((float4 *)a, (float4 *)b, current.count / 4, (double *)scratch,
                                        (double *)pinned);
    synchronise();
    current.numbers[0] = *(double *)pinned;
}

static void mandelbrot() {
    const dim3 block(8, 16), grid(pieces(current.width, block.x), pieces(current.height, block.y));
    mandelbrot_kernel<<<grid, block>>>(a, (int)current.width, MANDELBROT_STEP(current.width));
}

static void search() {
    auto *found = (unsigned long long *)scratch;
    check(cudaMemsetAsync(found, 0xff, sizeof *found));
    search_kernel<<<pieces(current.width * current.width, THREADS), THREADS>>>(wanted, (int)current.width, found);
    check(cudaMemcpy(pinned, found, sizeof *found, cudaMemcpyDeviceToHost));
    current.numbers[0] = (double)*(unsigned long long *)pinned;
}

static void sum() {
    size_t size = SCRATCH_BYTES;
    check(cub::DeviceReduce::Sum(scratch, size, a, made, (int)current.count));
}

/* Taking four elements an item gives CUB 16-byte loads, which a zip iterator would not. */
struct squared_differences {
    const float4 *a, *b;
    __host__ __device__ float operator()(int i) const {
        const float4 x = a[i], y = b[i], gap = {x.x - y.x, x.y - y.y, x.z - y.z, x.w - y.w};
        return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + gap.w * gap.w;
    }
};

static void distance() {
    size_t size = SCRATCH_BYTES;
    check(cub::DeviceReduce::TransformReduce(scratch, size, thrust::counting_iterator<int>(0), made,
                                             (int)(current.count / 4), cuda::std::plus<float>(),
                                             squared_differences{(float4 *)a, (float4 *)b}, 0.0f));
}

template <float **values> static double element(int64_t position) {
    float value;
    check(cudaMemcpy(&value, *values + position, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

int main(int count, char **arguments) {
    static const method by_cub[] = {
        {"sum", sum, element<&made>}, {"group_sum", sum, element<&made>}, {"distance", distance, element<&made>}, {}};
    static const method by_hand[] = {
        {"copy", copy, element<&b>},       {"upload", upload, element<&a>},
        {"download", download, read_host}, {"add", add, element<&made>},
        {"saxpy", saxpy, element<&b>},     {"stencil", stencil, element<&b>},
        {"dot", dot, read_number},         {"mandelbrot", mandelbrot, element<&a>},
        {"search", search, read_number},   {},
    };
    cudaDeviceProp card;
    check(cudaGetDeviceProperties(&card, 0));
    check(cudaMalloc(&scratch, SCRATCH_BYTES));
    check(cudaMallocHost(&pinned, sizeof(double)));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&dot_blocks, dot_kernel, THREADS, 0));
    dot_blocks *= card.multiProcessorCount;
    const bool is_cub = count > 1 && !strcmp(arguments[1], "cub");
    const worker self = {is_cub ? by_cub : by_hand, prepare, nullptr, synchronise, release};
    return serve(&self, card.name);
}
