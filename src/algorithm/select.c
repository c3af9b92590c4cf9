/* On NVIDIA's cards one pass writes into an array with room for every value. Elsewhere, and where that array would be
   large, a first pass counts. */
#include "algorithm/select.h"

#include "algorithm/fuse.h"
#include "algorithm/look_back.h"
#include "algorithm/map.h"
#include "algorithm/scan_tuning.h"
#include "algorithm/tuning.h"
#include "base/integer.h"
#include "device/transfer.h"

EMBEDDED(select);
EMBEDDED(select_gpu);
EMBEDDED(select_cpu);
EMBEDDED(scan_group);
EMBEDDED(look_back);

enum { MOST_PARTS = 2048, CPU_PIECES = 1024, CPU_SHARE = 32768 };

typedef enum pass { COUNTING, WRITING, LOOKING_BACK } pass;

typedef struct selection {
    source *source;
    variant variant;
    int64_t length, parts, share;
} selection;

static variant choose_variant(const source *source, int mask_step) {
    const shoal_type type = source_type(source);
    variant chosen = {.code = {select_code, select_cpu_code},
                      .group = 1,
                      .width = 1,
                      .pieces = CPU_PIECES,
                      .partial = SHOAL_BOOL,
                      .accumulator = SHOAL_INT64,
                      .result = type,
                      .defines = {{"IS_COUNTING", 0}, {"LOOKS_BACK", 0}, {"SECOND_STEP", mask_step}}};
    if (device_is_host(source->device)) return chosen;
    const char *const code[] = {scan_group_code, look_back_code, select_gpu_code};
    for (int k = 0; k < COUNT_OF(code); k++) chosen.code[1 + k] = code[k];
    chosen.group = GPU_GROUP;
    chosen.width = (int)smaller(source_width(source, type), 4);
    chosen.pieces = source->device->has_warps ? SELECT_PIECES : SELECT_PIECES / 2;
    return chosen;
}

static int64_t tile_size(const variant *variant) { return (int64_t)variant->group * variant->width * variant->pieces; }

static void cut_parts(selection *job, int64_t share) {
    job->share = share;
    job->parts = divide_up(job->length, share);
}

static int run_pass(selection *job, pass pass, const buffer *out, const buffer *places, uint64_t traffic) {
    job->variant.name = pass == COUNTING ? "a selection (counting)" : "a selection";
    job->variant.defines[0].value = pass == COUNTING;
    job->variant.defines[1].value = pass == LOOKING_BACK;
    launch launch;
    launch_start(&launch, job->parts, job->variant.group);
    launch.traffic = traffic;
    launch_add_buffer(&launch, out);
    launch_add_buffer(&launch, places);
    launch_add(&launch, &job->length, sizeof job->length);
    launch_add(&launch, &job->parts, sizeof job->parts);
    launch_add(&launch, &job->share, sizeof job->share);
    return fuse_and_launch(job->source, &job->variant, &launch);
}

static int make_list(const selection *job, int64_t count, shoal_array **made) {
    return array_make(job->source->device, job->variant.result, &(shape){1, {count}}, made);
}

static int count_and_write(selection *job, buffer *places, shoal_array **made) {
    const int64_t parts = job->parts;
    int64_t starts[MOST_PARTS + 1];
    TRY(run_pass(job, COUNTING, places, places, (uint64_t)parts * sizeof *starts));
    TRY(buffer_download(places, 0, starts + 1, (size_t)parts * sizeof *starts));
    starts[0] = 0;
    for (int64_t part = 0; part < parts; part++) starts[part + 1] += starts[part];
    TRY(make_list(job, starts[parts], made));
    if (!starts[parts]) return 0;
    TRY(buffer_upload(places, 0, starts, (size_t)(parts + 1) * sizeof *starts));
    return run_pass(job, WRITING, (*made)->memory, places, array_bytes(*made));
}

static int select_in_two_passes(selection *job, shoal_array **made) {
    device *device = job->source->device;
    const int64_t parts = smaller((int64_t)device->processors * PART_WAVES, MOST_PARTS);
    const int64_t grain = device_is_host(device) ? CPU_SHARE : tile_size(&job->variant);
    cut_parts(job, round_up(divide_up(job->length, parts), grain));
    buffer *places;
    TRY(buffer_acquire(device, (uint64_t)(job->parts + 1) * sizeof(int64_t), &places));
    const int status = count_and_write(job, places, made);
    buffer_release(places);
    return status;
}

/* Moves a list that fills little of its memory into less. */
static int give_back_room(const selection *job, shoal_array **list) {
    if (array_bytes(*list) + BUFFER_GRAIN >= (*list)->memory->bytes / 4) return 0;
    shoal_array *snug;
    TRY(make_list(job, (*list)->shape.extents[0], &snug));
    source copy;
    source_of_array(&copy, *list);
    const int status = map_run(&copy, snug);
    shoal_free(*list);
    *list = snug;
    return status;
}

static int select_in_one_pass(selection *job, shoal_array **list) {
    cut_parts(job, tile_size(&job->variant));
    buffer *board;
    TRY(look_back_board(job->source->device, job->parts, sizeof(int64_t), &board));
    int status = run_pass(job, LOOKING_BACK, (*list)->memory, board, 0);
    if (!status) status = buffer_download(board, sizeof(int64_t), (*list)->shape.extents, sizeof(int64_t));
    buffer_release(board);
    return status ? status : give_back_room(job, list);
}

/* Whether a list of every value is small, or no larger than what it is made from; and could be made. */
static bool make_room_for_all(const selection *job, shoal_array **made) {
    const uint64_t bytes = (uint64_t)job->length * (uint64_t)types[job->variant.result].size;
    const uint64_t room = buffer_room(job->source->device); /* give_back_room may need a quarter more */
    if (bytes > room / 8 && (bytes > source_traffic(job->source) || bytes + bytes / 4 > room)) return false;
    saved_error before;
    error_save(&before);
    if (!make_list(job, job->length, made)) return true;
    error_restore(&before);
    return false;
}

int select_run(source *source, int mask_step, shoal_array **out) {
    const int64_t count = shape_count(&source->shape);
    if (!count) return array_make(source->device, source_type(source), &(shape){1, {0}}, out);
    source_simplify(source);
    selection job = {.source = source, .variant = choose_variant(source, mask_step), .length = count};
    shoal_array *made = NULL;
    const bool is_one_pass = source->device->has_warps && make_room_for_all(&job, &made);
    const int status = is_one_pass ? select_in_one_pass(&job, &made) : select_in_two_passes(&job, &made);
    if (status)
        shoal_free(made);
    else
        *out = made;
    return status;
}
