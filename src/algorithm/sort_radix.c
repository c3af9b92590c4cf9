/* Long rows on a GPU: a pass for each digit, from the lowest, moves the keys between two buffers. NVIDIA's cards
   count all digits beforehand, and their tiles learn their places by looking back. Others count before each pass. */
#include <limits.h>

#include "algorithm/sort_job.h"
#include "algorithm/sort_tuning.h"
#include "algorithm/zeros.h"
#include "base/integer.h"

EMBEDDED(sort_radix);
EMBEDDED(sort_count_gpu);
EMBEDDED(sort_tile_gpu);
EMBEDDED(sort_move_gpu);
EMBEDDED(sort_pass_warps);
EMBEDDED(sort_pass_portable);

/* The bytes for a place in a row, with some bits to spare. Places count the padding of a row's last tile too. */
static int size_of_places(const sort_job *job, int spare_bits) {
    return job->length <= (INT64_C(1) << (32 - spare_bits)) - (1 << 16) ? 4 : 8;
}

typedef struct radix_sort {
    const sort_job *job;
    bool looks_back;
    int digits, count_size, mark_size;
    variant counting, moving;
    radix_plan count_plan, move_plan;
    buffer *ledger, *keys[2], *carried[2]; /* the last pass writes the first of each pair */
} radix_sort;

static void choose_counting(radix_sort *sort) {
    variant *made = &sort->counting;
    *made = variant_with_order("a sort (counting digits)", source_type(sort->job->keys));
    made->code[ORDER_FILES] = sort_radix_code;
    made->code[ORDER_FILES + 1] = sort_count_gpu_code;
    made->group = sort->looks_back ? COUNTING_GROUP : RADIX;
    made->width = 16 / sort->digits;
    made->batch = COUNTING_BATCH;
    add_define(made, "COUNT_BITS", 8 * sort->count_size);
}

/* A thread's keys: as many as fit beside the tables of sort_tile_gpu.cl. */
static int pieces_for(const radix_sort *sort, int widest) {
    const sort_job *job = sort->job;
    const int band_table = RADIX / 32 * RADIX * 4, places = (RADIX + RADIX / 32 + 1) * sort->count_size;
    const int room = sort->looks_back ? NVIDIA_SHARED_BYTES - band_table : PORTABLE_SHARED_BYTES - 2 * band_table;
    const bool is_small = job->rows * job->length <= (int64_t)job->keys->device->processors * SMALL_PIECES * RADIX;
    const int alone = sort->digits < 4 ? NARROW_PIECES : MOST_PIECES;
    const int wanted = is_small ? SMALL_PIECES : job->carried ? INT_MAX : alone;
    return (int)smaller(wanted, (room - places) / (RADIX * widest));
}

static void choose_moving(radix_sort *sort) {
    const sort_job *job = sort->job;
    variant *made = &sort->moving;
    *made = sort_variant("a sort (one digit)", job);
    made->code[ORDER_FILES] = sort_radix_code;
    made->code[ORDER_FILES + 1] = sort_tile_gpu_code;
    made->code[ORDER_FILES + 2] = sort_move_gpu_code;
    made->code[ORDER_FILES + 3] = sort->looks_back ? sort_pass_warps_code : sort_pass_portable_code;
    if (!job->values && job->length <= (int64_t)UINT32_MAX) made->result = SHOAL_UINT32;
    made->group = RADIX;
    made->pieces = pieces_for(sort, (int)larger(larger(sort->digits, types[made->result].size), 4));
    made->batch = RUN_BATCH;
    add_define(made, "COUNT_BITS", 8 * sort->count_size);
    add_define(made, "MARK_BITS", 8 * sort->mark_size);
    add_define(made, "SHOAL_RESIDENT_GROUPS", job->carried ? RESIDENT_CARRYING : RESIDENT);
    add_define(made, "LONGEST_RUN", made->pieces >= 32 && sort->digits == 4 ? LONGEST_RUN : 0);
}

static void cut_rows(radix_plan *plan, int64_t part_length) {
    plan->part_length = part_length;
    plan->parts = divisor_of(divide_up(plan->length, part_length));
}

/* Returns the ledger's size in bytes. */
static int64_t make_plans(radix_sort *sort) {
    const sort_job *job = sort->job;
    const int64_t tile = (int64_t)sort->moving.group * sort->moving.pieces;
    const int64_t parts = larger((int64_t)job->keys->device->processors * PARTS_EACH / job->rows, 1);
    radix_plan plan = {.length = job->length,
                       .keeps_keys = job->sorted != NULL,
                       .starts_in_place = !sort_stored_keys(job),
                       .marks_at = job->rows * sort->digits * RADIX};
    cut_rows(&plan, round_up(smaller(divide_up(job->length, parts), 1 << 30), tile));
    sort->count_plan = plan;
    if (sort->looks_back) cut_rows(&plan, tile);
    sort->move_plan = plan;
    const int64_t of_parts = job->rows * plan.parts.value * RADIX, head = sizeof(ledger_head);
    if (!sort->looks_back) return head + of_parts * sort->count_size;
    return head + plan.marks_at * sort->count_size + of_parts * sort->mark_size;
}

static int clear(buffer *memory, int64_t bytes) {
    return array_clear(&(shoal_array){.memory = memory, .type = SHOAL_UINT32, .shape = {1, {bytes / 4}}});
}

static void start_launch(const radix_sort *sort, const variant *variant, const radix_plan *plan, launch *launch) {
    launch_start(launch, sort->job->rows * plan->parts.value, variant->group);
    launch_add(launch, plan, sizeof *plan);
    launch_add_buffer(launch, sort->ledger);
    launch_add_buffer(launch, sort->keys[0]);
    launch_add_buffer(launch, sort->keys[1]);
}

static int count_digits(const radix_sort *sort) {
    launch launch;
    start_launch(sort, &sort->counting, &sort->count_plan, &launch);
    return fuse_and_launch(sort->job->keys, &sort->counting, &launch);
}

static int move_keys(const radix_sort *sort) {
    const sort_job *job = sort->job;
    launch launch;
    start_launch(sort, &sort->moving, &sort->move_plan, &launch);
    launch_add_buffer(&launch, job->carried ? sort->carried[0] : sort->ledger);
    launch_add_buffer(&launch, job->carried ? sort->carried[1] : sort->ledger);
    launch_add_buffer(&launch, job->values ? job->values->memory : sort->ledger);
    const int carried_size = job->carried ? types[sort->moving.result].size : 0;
    launch.traffic = (uint64_t)(job->rows * job->length * (sort->digits + 2 * carried_size));
    return fuse_and_launch(job->keys, &sort->moving, &launch);
}

/* A single pass needs no room between passes. */
static int acquire_spares(radix_sort *sort) {
    const sort_job *job = sort->job;
    device *device = job->keys->device;
    const uint64_t count = (uint64_t)(job->rows * job->length), between = sort->digits > 1 ? count : 0;
    if (!job->sorted) TRY(buffer_acquire(device, between * (uint64_t)sort->digits, &sort->keys[0]));
    TRY(buffer_acquire(device, (sort_stored_keys(job) ? between : count) * (uint64_t)sort->digits, &sort->keys[1]));
    if (!job->carried) return 0;
    return buffer_acquire(device, between * (uint64_t)types[sort->moving.result].size, &sort->carried[1]);
}

static int run_passes(radix_sort *sort) {
    const sort_job *job = sort->job;
    choose_moving(sort);
    choose_counting(sort);
    const int64_t ledger_bytes = make_plans(sort);
    TRY(acquire_spares(sort));
    TRY(buffer_acquire(job->keys->device, (uint64_t)ledger_bytes, &sort->ledger));
    if (!sort_stored_keys(job)) TRY(sort_store_keys(job, sort->keys[sort->digits % 2]));
    TRY(clear(sort->ledger, sort->looks_back ? ledger_bytes : (int64_t)sizeof(ledger_head)));
    for (int digit = 0; digit < sort->digits; digit++) {
        sort->count_plan.digit = sort->move_plan.digit = digit;
        if (!digit || !sort->looks_back) TRY(count_digits(sort));
        TRY(move_keys(sort));
    }
    return 0;
}

int sort_by_digits(const sort_job *job) {
    radix_sort sort = {.job = job,
                       .looks_back = job->keys->device->has_warps,
                       .digits = types[source_type(job->keys)].size,
                       .count_size = size_of_places(job, 0),
                       .mark_size = size_of_places(job, 2),
                       .keys = {job->sorted ? job->sorted->memory : NULL},
                       .carried = {job->carried ? job->carried->memory : NULL}};
    const int status = run_passes(&sort);
    if (!job->sorted) buffer_release(sort.keys[0]);
    buffer_release(sort.keys[1]);
    buffer_release(sort.carried[1]);
    buffer_release(sort.ledger);
    return status;
}
