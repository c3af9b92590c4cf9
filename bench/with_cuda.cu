/* The jobs, done by hand-written CUDA. */
#include <cstring>

#include "kernels.cuh"

static void *pinned;
static int dot_blocks, bins_blocks;
static table wanted;

static void prepare_with_table() {
    if (!strcmp(current.kind, "search")) generate(wanted.values, HIDDEN_KEY(current.width));
    prepare();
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

static void bins() {
    check(cudaMemsetAsync(scratch, 0, sizeof current.numbers));
    bins_kernel<<<bins_blocks, THREADS>>>((float4 *)a, (float4 *)b, current.count / 4, (double *)scratch);
    check(cudaMemcpy(current.numbers, scratch, sizeof current.numbers, cudaMemcpyDeviceToHost));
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

int main() {
    static const method methods[] = {
        {"copy", copy, element<&b>},
        {"upload", upload, element<&a>},
        {"download", download, read_host},
        {"add", add, element<&made>},
        {"saxpy", saxpy, element<&b>},
        {"stencil", stencil, element<&b>},
        {"dot", dot, read_number},
        {"mandelbrot", mandelbrot, element<&a>},
        {"search", search, read_number},
        {"bins", bins, read_number},
        {},
    };
    cudaDeviceProp card;
    check(cudaGetDeviceProperties(&card, 0));
    check(cudaMallocHost(&pinned, sizeof(double)));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&dot_blocks, dot_kernel, THREADS, 0));
    dot_blocks *= card.multiProcessorCount;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&bins_blocks, bins_kernel, THREADS, 0));
    bins_blocks *= card.multiProcessorCount;
    const worker self = {methods, prepare_with_table, nullptr, synchronise, release};
    return serve(&self, card.name);
}
