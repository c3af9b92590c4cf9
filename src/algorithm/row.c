#include "algorithm/row.h"

#include "algorithm/fuse.h"
#include "algorithm/tuning.h"
#include "base/integer.h"

EMBEDDED(row_gpu);

bool row_suits_shape(const device *device, const shape *shape) {
    if (device_is_host(device) || !shape->rank || !shape_count(shape)) return false;
    const int64_t length = shape->extents[shape->rank - 1];
    return length > 1 && length <= ROW_LONGEST &&
           (length <= ROW_LONGEST_ALONE || shape_count(shape) / length >= device->processors);
}

bool row_suits_source(const source *source) { return source->step_count <= ROW_STEPS; }

/* A short row is one batch for its team, which then holds it in registers. A team is never longer than the row, so
   that each thread's first vector is inside it. */
static variant choose_variant(const source *source, int64_t length, shoal_type result) {
    int width = source_width(source, result);
    const int64_t most = ROW_HELD * smaller(width, 4) / 4; /* elements a thread, fewer of those wider than a register */
    while (length % width) width /= 2;
    const int64_t vectors = length / width, largest = source->device->largest_group >= ROW_TEAM ? ROW_TEAM : GPU_GROUP;
    const bool is_held = length <= most * GPU_GROUP && source->step_count <= ROW_STEPS / 2;
    const int64_t each = larger((is_held && length <= most * GPU_GROUP / 2 ? most / 2 : most) / width, 2);
    const int doublings = is_held ? log2_up(divide_up(vectors, each)) : log2_down(larger(vectors / each, 1));
    const int team = (int)smaller((int64_t)1 << doublings, largest), group = (int)larger(team, GPU_GROUP);
    const int64_t share = divide_up(vectors, team);
    const int batch =
        (int)(is_held ? share
                      : clamp((team == ROW_TEAM ? ROW_BATCH : ROW_BATCH / 2) * most / ROW_HELD / width, 1, share));
    const int threads = is_held || team == ROW_TEAM ? ROW_THREADS : ROW_THREADS * 3 / 2;
    return (variant){.name = "a map with its rows' reductions",
                     .code = {row_gpu_code},
                     .group = group,
                     .width = width,
                     .batch = batch,
                     .result = result,
                     .defines = {{"TEAM", team},
                                 {"SHOAL_RESIDENT_GROUPS", threads / group},
                                 {"ONE_BATCH", share == batch},
                                 {"IS_FULL", vectors % ((int64_t)team * batch) == 0}}};
}

int row_run(source *source, shoal_array *out) {
    const int64_t length = source->shape.extents[source->shape.rank - 1], rows = shape_count(&source->shape) / length;
    source_simplify(source);
    const variant variant = choose_variant(source, length, out->type);
    launch launch;
    launch_start(&launch, divide_up(rows, variant.group / variant.defines[0].value), variant.group);
    launch.traffic = array_bytes(out);
    launch_add_buffer(&launch, out->memory);
    launch_add(&launch, &rows, sizeof rows);
    launch_add(&launch, &length, sizeof length);
    return fuse_and_launch(source, &variant, &launch);
}
