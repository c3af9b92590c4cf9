/* The loops, as plain C under OpenMP. */
#include <stdlib.h>

#include "arithmetic.h"
#include "worker.h"

static float *first_operand, *second_operand;

/* Each thread first touches the pages that it will use. */
static float *seeded(int seed) {
    float *values = aligned_alloc(64, ((size_t)current.count * sizeof *values + 63) / 64 * 64);
    if (!values) fail("the host is out of memory");
#pragma omp parallel for
    for (int64_t i = 0; i < current.count; i++) values[i] = REAL_AT(i, seed);
    return values;
}

static void prepare(void) {
    first_operand = current.operands > 0 ? seeded(1) : NULL;
    second_operand = current.operands > 1 ? seeded(2) : NULL;
}

static void release(void) {
    free(first_operand);
    free(second_operand);
}

static void copy(void) {
    const float *a = first_operand;
    float *b = second_operand;
    const int64_t count = current.count;
#pragma omp parallel for simd
    for (int64_t i = 0; i < count; i++) b[i] = a[i];
}

static void saxpy(void) {
    const float *a = first_operand;
    float *b = second_operand;
    const int64_t count = current.count;
#pragma omp parallel for simd
    for (int64_t i = 0; i < count; i++) b[i] += SAXPY_FACTOR * a[i];
}

static void stencil(void) {
    const float *a = first_operand;
    float *b = second_operand;
    const int64_t height = current.height, width = current.width;
#pragma omp parallel for
    for (int64_t r = 1; r < height - 1; r++)
#pragma omp simd
        for (int64_t i = r * width + 1; i < (r + 1) * width - 1; i++)
            b[i] = BLEND(a[i], a[i - width], a[i + width], a[i - 1], a[i + 1]);
}

static void dot(void) {
    const float *a = first_operand, *b = second_operand;
    const int64_t count = current.count;
    double total = 0;
#pragma omp parallel for simd reduction(+ : total)
    for (int64_t i = 0; i < count; i++) total += a[i] * b[i];
    current.numbers[0] = total;
}

static void bins(void) {
    const float *a = first_operand, *b = second_operand;
    const int64_t count = current.count;
    double totals[BIN_COUNT] = {0};
#pragma omp parallel for reduction(+ : totals)
    for (int64_t i = 0; i < count; i++) totals[BIN_OF(b[i])] += a[i];
    for (int k = 0; k < BIN_COUNT; k++) current.numbers[k] = totals[k];
}

static void mandelbrot(void) {
    float *a = first_operand;
    const int64_t height = current.height, width = current.width;
    const float step = MANDELBROT_STEP(width);
#pragma omp parallel for schedule(dynamic)
    for (int64_t r = 0; r < height; r++)
        for (int64_t c = 0; c < width; c++) a[r * width + c] = (float)escape_time((int)r, (int)c, step);
}

static void search(void) {
    const int side = (int)current.width;
    int wanted[16];
    generate(wanted, HIDDEN_KEY(side));
    _Atomic int64_t found = INT64_MAX;
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) {
            const int64_t start = ((int64_t)i * side + j) * side;
            if (start > found) break;
            for (int k = 0; k < side; k++)
                if (matches(wanted, i, j, k)) {
#pragma omp critical
                    if (start + k < found) found = start + k;
                }
        }
    current.numbers[0] = (double)found;
}

static double read_a(int64_t position) { return first_operand[position]; }
static double read_b(int64_t position) { return second_operand[position]; }

int main(void) {
    static const method methods[] = {
        {"copy", copy, read_b},          {"saxpy", saxpy, read_b},
        {"stencil", stencil, read_b},    {"dot", dot, read_number},
        {"search", search, read_number}, {"mandelbrot", mandelbrot, read_a},
        {"bins", bins, read_number},     {NULL, NULL, NULL},
    };
    return serve(&(worker){methods, prepare, NULL, NULL, release}, "gcc " __VERSION__);
}
