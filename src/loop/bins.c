#include "loop/bins.h"

#include <stdlib.h>

#include "algorithm/fsum.h"
#include "algorithm/reduce.h"
#include "algorithm/tuning.h"
#include "algorithm/zeros.h"
#include "base/integer.h"
#include "device/launch.h"
#include "loop/results.h"

EMBEDDED(exact);
EMBEDDED(bins_exact);
EMBEDDED(bins_add);
EMBEDDED(bins_round);

/* The budget is fixed, not what happens to be free, since it decides the order of additions. */
int64_t bins_copies(device *device, const job *job, const tiling *tiling) {
    if (!device_is_host(device)) return 0;
    int64_t bytes = 0;
    for (int k = 0; k < job->clause_count; k++)
        if (is_bins(job->clauses[k])) bytes += larger(element_count(job->clauses[k]), 1) * (int64_t)sizeof(double);
    if (!bytes) return 0;
    const int64_t budget = smaller(256 << 20, (int64_t)device->memory / 8);
    return clamp(smaller(budget / bytes, job->iterations * 64 / bytes + 1), 1, smaller(tiling->groups, 256));
}

/* A row is a copy on the CPU, and one word of each exact sum on a GPU. */
int bins_make(device *device, const shoal_clause *sum, const tiling *tiling, shoal_array **bins) {
    const bool is_exact = is_real_bins(sum) && !device_is_host(device);
    const shoal_type type = is_exact ? SHOAL_UINT32 : device_type(sum);
    const shape shape = {
        2, {is_exact ? FLOAT64_LIMBS + 1 : larger(tiling->plan.copies, 1), larger(element_count(sum), 1)}};
    TRY(array_make(device, type, &shape, bins));
    const int status = array_clear(*bins);
    if (status) shoal_free(*bins);
    return status;
}

static void write_format(text *source) {
    text_print(source, "#define REAL_BITS 64\n#define LIMBS %d\n%s%s", FLOAT64_LIMBS, exact_code, bins_exact_code);
}

void bins_write_exact(text *source) {
    write_format(source);
    text_add(source, bins_add_code);
}

static int write_rounding(const device *device, const void *context, text *source) {
    (void)context;
    prelude_write(device, source);
    text_print(source, "#define GROUP %d\n", GPU_GROUP);
    write_format(source);
    text_add(source, bins_round_code);
    return 0;
}

static int round_sums(const shoal_array *bins, shoal_array *totals) {
    static const char key[] = "rounding bins";
    const int64_t count = bins->shape.extents[1];
    kernel *kernel;
    TRY(kernel_find(array_device(bins), key, sizeof key, write_rounding, NULL, &kernel));
    launch launch;
    launch_start(&launch, divide_up(count, GPU_GROUP), GPU_GROUP);
    launch_add_buffer(&launch, totals->memory);
    launch_add_buffer(&launch, bins->memory);
    launch_add(&launch, &count, sizeof count);
    return kernel_launch(kernel, &launch, "the rounding of bins");
}

static int add_copies(const shoal_array *bins, shoal_array *totals) {
    source copies;
    int index;
    source_start(&copies, array_device(bins), &bins->shape);
    TRY(source_add_array(&copies, bins, &index));
    return reduce_run(&copies, 1, &(fold){REDUCE_SUM, .out = totals});
}

static int add_array(const shoal_clause *sum, const shoal_array *totals) {
    void *values = malloc(array_bytes(totals));
    if (!values) return fail_host_memory();
    const int status = shoal_read_as(totals, SHOAL_WHOLE, totals->type, values, shape_count(&totals->shape));
    if (!status) view_add(sum, values, element_count(sum), (size_t)types[totals->type].size);
    free(values);
    return status;
}

int bins_gather(const shoal_clause *sum, const shoal_array *bins) {
    if (bins->shape.extents[0] == 1) return add_array(sum, bins);
    device *device = array_device(bins);
    shoal_array *totals;
    TRY(array_make(device, reduction_type(REDUCE_SUM, device_type(sum)), &(shape){1, {bins->shape.extents[1]}},
                   &totals));
    int status = device_is_host(device) ? add_copies(bins, totals) : round_sums(bins, totals);
    if (!status) status = add_array(sum, totals);
    shoal_free(totals);
    return status;
}
