#include "loop/bins.h"

#include <stdlib.h>

#include "algorithm/map.h"
#include "algorithm/reduce.h"
#include "base/integer.h"
#include "loop/results.h"

static bool is_private(const device *device, const shoal_clause *clause) {
    return is_bins(clause) && (device_is_host(device) || !type_is_integer(clause->type));
}

/* The budget is fixed, not what happens to be free, since it decides the order of additions. */
int64_t bins_copies(device *device, const job *job, const tiling *tiling) {
    int64_t bytes = 0;
    for (int k = 0; k < job->clause_count; k++)
        if (is_private(device, job->clauses[k]))
            bytes += larger(element_count(job->clauses[k]), 1) * (int64_t)sizeof(double);
    if (!bytes) return 0;
    const int64_t budget = smaller(device_is_host(device) ? 256 << 20 : 1 << 30, (int64_t)device->memory / 8);
    const int64_t worthwhile =
        smaller(budget / bytes, job->iterations * 64 / bytes + tiling->form.group) / tiling->form.group;
    return clamp(worthwhile, 1,
                 smaller(tiling->groups, device_is_host(device) ? 256 : PRIVATE_WAVES * device->processors));
}

int bins_make(device *device, const shoal_clause *sum, const tiling *tiling, shoal_array **bins) {
    const int64_t count = larger(element_count(sum), 1),
                  copies = is_private(device, sum) ? tiling->plan.copies * tiling->form.group : 1;
    const shape shape =
        device_is_host(device) ? (struct shape){2, {copies, count}} : (struct shape){2, {count, copies}};
    TRY(array_make(device, device_type(sum), &shape, bins));
    source zeros;
    int index;
    source_start(&zeros, device, &shape);
    int status = source_add_number(&zeros, device_type(sum), &(element){{0}}, &index);
    if (!status) status = map_run(&zeros, *bins);
    if (status) shoal_free(*bins);
    return status;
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
    device *device = array_device(bins);
    const int axis = !device_is_host(device);
    if (bins->shape.extents[axis] == 1) return add_array(sum, bins);
    source copies;
    int index;
    shoal_array *totals;
    source_start(&copies, device, &bins->shape);
    TRY(source_add_array(&copies, bins, &index));
    TRY(array_make(device, reduction_type(REDUCE_SUM, bins->type), &(shape){1, {bins->shape.extents[!axis]}}, &totals));
    int status = reduce_run(&copies, 1u << axis, &(fold){REDUCE_SUM, .out = totals});
    if (!status) status = add_array(sum, totals);
    shoal_free(totals);
    return status;
}
