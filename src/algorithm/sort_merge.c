/* Rows that fit a GPU's group are sorted there, in one launch. */
#include "algorithm/sort_job.h"
#include "algorithm/sort_tuning.h"
#include "algorithm/tuning.h"
#include "base/integer.h"

EMBEDDED(sort_merge_gpu);

/* A thread's keys. Odd numbers spread the threads over the banks of shared memory. */
static int pieces_for(const sort_job *job) {
    const int size = types[source_type(job->keys)].size;
    return size > 8 || job->length <= 5 ? 5 : size > 4 || job->length <= 9 ? 9 : 17;
}

static int largest_group(const sort_job *job) {
    if (job->keys->device->dialect != DIALECT_CUDA) return GPU_GROUP;
    const int size = (int)larger(types[source_type(job->keys)].size, 4) + (job->carried ? 2 : 0);
    return (NVIDIA_SHARED_BYTES - 64) / (pieces_for(job) * size) / 32 * 32;
}

bool sort_fits_group(const sort_job *job) { return job->length <= (int64_t)largest_group(job) * pieces_for(job); }

int sort_by_merging(const sort_job *job) {
    variant variant = sort_variant("a sort (merging)", job);
    variant.code[ORDER_FILES] = sort_merge_gpu_code;
    variant.pieces = pieces_for(job);
    variant.batch = job->keys->step_count <= 8 ? variant.pieces : 1;
    const int64_t team = divide_up(job->length, variant.pieces);
    variant.group = team <= GPU_GROUP ? GPU_GROUP : (int)smaller(largest_group(job), team <= 512 ? 512 : 1024);
    const merge_plan plan = {.rows = job->rows,
                             .rows_each = variant.group / team,
                             .keeps_keys = job->sorted != NULL,
                             .length = divisor_of(job->length),
                             .team = divisor_of(team)};

    buffer *unused;
    TRY(buffer_of_counters(job->keys->device, &unused));
    const shoal_array *const arrays[3] = {job->sorted, job->carried, job->values};
    launch launch;
    launch_start(&launch, divide_up(plan.rows, plan.rows_each), variant.group);
    for (int k = 0; k < 3; k++) {
        launch_add_buffer(&launch, arrays[k] ? arrays[k]->memory : unused);
        if (arrays[k]) launch.traffic += array_bytes(arrays[k]);
    }
    launch_add(&launch, &plan, sizeof plan);
    return fuse_and_launch(job->keys, &variant, &launch);
}
