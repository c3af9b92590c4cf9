#include "algorithm/scan.h"

#include "algorithm/fuse.h"
#include "algorithm/look_back.h"
#include "algorithm/map.h"
#include "algorithm/scan_plan.h"
#include "algorithm/scan_tuning.h"
#include "algorithm/tuning.h"
#include "base/integer.h"

EMBEDDED(scan_plan);
EMBEDDED(scan);
EMBEDDED(scan_group);
EMBEDDED(look_back);
EMBEDDED(scan_rows_gpu);
EMBEDDED(scan_columns_gpu);
EMBEDDED(scan_cpu);

/* The places of the kernels' switches among a variant's defines. */
enum { IS_SCALED, IS_COMPLEX, IS_WIDE, IS_ONE_COLUMN, LOOKS_BACK, HAS_TEAMS };

typedef struct scan {
    source *source;
    variant variant;
    scan_plan plan;
    int total_size;
    int64_t passed_columns; /* how many totals each part passes on */
} scan;

/* Integers wrap, so a wider total has the same low bits. */
static void choose_types(scan *job, operation combine) {
    const shoal_type type = source_type(job->source);
    const kind kind = types[type].kind;
    const shoal_type wide = kind == KIND_BOOL ? SHOAL_UINT64 : type_with(kind, kind == KIND_COMPLEX ? 16 : 8);
    const bool is_scaled = combine == OP_MULTIPLY && kind >= KIND_REAL;
    if (kind == KIND_BOOL) combine = combine == OP_ADD ? OP_OR : OP_AND;
    job->total_size = types[wide].size + (is_scaled ? (int)sizeof(int64_t) : 0);
    job->variant = (variant){
        .code = {scan_plan_code, scan_code},
        .partial = wide,
        .accumulator = wide,
        .result = type,
        .helpers = {{"widen", OP_CAST, type, wide}, {"combine", combine, wide, wide}, {"narrow", OP_CAST, wide, type}},
        .defines = {[IS_SCALED] = {"IS_SCALED", is_scaled},
                    [IS_COMPLEX] = {"IS_COMPLEX", kind == KIND_COMPLEX},
                    [IS_WIDE] = {"IS_WIDE", false},
                    [IS_ONE_COLUMN] = {"IS_ONE_COLUMN", job->plan.inner.value == 1},
                    [LOOKS_BACK] = {"LOOKS_BACK", false},
                    [HAS_TEAMS] = {"HAS_TEAMS", false}}};
}

/* Cuts `rows` into at most `parts`, each a whole number of `grain` rows. */
static void cut_parts(scan_plan *plan, int64_t rows, int64_t parts, int64_t grain) {
    plan->share = round_up(divide_up(rows, larger(parts, 1)), grain);
    plan->parts = divide_up(rows, plan->share);
}

static void choose_rows(scan *job) {
    const device *device = job->source->device;
    scan_plan *plan = &job->plan;
    variant *variant = &job->variant;
    const int64_t inner = plan->inner.value, rows = plan->slabs * plan->length.value;
    variant->name = "a scan (rows)";
    variant->code[2] = scan_group_code;
    variant->code[3] = look_back_code;
    variant->code[4] = scan_rows_gpu_code;
    variant->group = GPU_GROUP;
    variant->width = (int)smaller(source_width(job->source, variant->result), 4);
    const int room =
        (device->has_warps ? SCAN_WARPS_BYTES : SCAN_PORTABLE_BYTES) / variant->group - 2 * job->total_size;
    variant->batch = (int)(smaller(room / types[variant->result].size, SCAN_BATCH) - 1) | 1;
    variant->pieces = (int)divide_up(variant->batch, variant->width);

    /* A tile is a whole number of vectors. */
    const int64_t period = variant->width / smaller(inner & -inner, variant->width);
    plan->across = job->passed_columns = inner;
    plan->down = variant->group / inner / period * period;
    const int64_t tile = plan->down * variant->batch;
    const bool looks_back = device->has_warps && inner == 1 && rows > tile;
    variant->defines[LOOKS_BACK].value = looks_back;
    const int64_t parts = smaller((int64_t)device->processors * PART_WAVES, SCAN_TOTALS / inner);
    cut_parts(plan, rows, looks_back ? rows : parts, tile);
}

/* Strips are narrowed until there are enough to go round, since cutting them into parts means reading them twice. */
static void cut_strips(scan *job, int vector_size) {
    scan_plan *plan = &job->plan;
    const int64_t processors = job->source->device->processors, length = plan->length.value;
    const int64_t lanes = job->passed_columns / job->variant.width, batch = job->variant.batch;
    const int64_t narrowest = smaller((vector_size < 16 ? 2 : 1) * SCAN_STRIP_BYTES / vector_size, GPU_GROUP / 4);
    int64_t across = GPU_GROUP;
    while (across > narrowest && lanes / across < processors && GPU_GROUP / across * batch < length) across /= 2;

    const bool is_cut =
        lanes / across < processors * 3 / 4 && length >= GPU_GROUP / across * batch * 2 * SCAN_CUT_BATCHES;
    if (is_cut)
        across = smaller(smaller(SCAN_CUT_STRIP_BYTES / vector_size, GPU_GROUP / 2), (int64_t)1 << log2_up(lanes));
    plan->across = across;
    plan->down = GPU_GROUP / across;
    plan->strips = divisor_of(divide_up(lanes, across));
    const int64_t grain = plan->down * batch;
    const int64_t parts = smaller(processors * PART_WAVES / plan->strips.value, length / grain / SCAN_CUT_BATCHES);
    cut_parts(plan, length, is_cut ? parts : 1, grain);
}

static void choose_columns(scan *job) {
    enum { TALLY_BYTES = 32 };
    variant *variant = &job->variant;
    const int64_t inner = job->plan.inner.value, length = job->plan.length.value;
    variant->name = "a scan (columns)";
    variant->code[2] = scan_group_code;
    variant->code[3] = scan_columns_gpu_code;
    variant->group = GPU_GROUP;
    variant->width = (int)smaller(smaller(source_width(job->source, variant->result), inner & -inner),
                                  (int64_t)1 << log2_down(TALLY_BYTES / job->total_size));
    const int vector_size = variant->width * types[variant->result].size;
    const bool is_light = vector_size <= 4 && job->total_size <= 8 && length > SCAN_COLUMN_BATCH;
    variant->batch = length <= SCAN_COLUMN_BATCH / 2 ? SCAN_COLUMN_BATCH / 2 : SCAN_COLUMN_BATCH << is_light;
    job->passed_columns = job->plan.slabs * inner;
    cut_strips(job, vector_size);
    variant->defines[IS_WIDE].value = true;
    variant->defines[HAS_TEAMS].value = job->plan.down > 1;
}

/* The tasks depend on the shape alone, so that the thread count cannot change a result. */
static void choose_cpu(scan *job) {
    enum { ROOM = 1024, TASK = 1 << 16, TASKS = 128, ENOUGH = 16 };
    scan_plan *plan = &job->plan;
    variant *variant = &job->variant;
    const int64_t inner = plan->inner.value, length = plan->length.value;
    variant->name = "a scan";
    variant->code[2] = scan_cpu_code;
    variant->group = variant->width = 1;
    variant->pieces = ROOM;
    job->passed_columns = inner;
    plan->across = smaller(round_up(divide_up(inner, divide_up(inner, ROOM)), 16), inner);
    plan->strips = divisor_of(divide_up(inner, plan->across));
    const bool keeps_slabs_whole = plan->slabs * plan->strips.value >= ENOUGH;
    const int64_t least = divide_up(TASK, plan->across);
    cut_parts(plan, plan->slabs * length, TASKS / plan->strips.value,
              keeps_slabs_whole ? round_up(least, length) : least);
}

static scan_plan measure(const shape *shape, int axis) {
    int64_t counts[3] = {1, 1, 1};
    for (int k = 0; k < shape->rank; k++)
        counts[axis == SCAN_FLAT || k == axis ? 1 : k < axis ? 0 : 2] *= shape->extents[k];
    return (scan_plan){
        .slabs = counts[0], .length = divisor_of(counts[1]), .inner = divisor_of(counts[2]), .strips = divisor_of(1)};
}

/* `passed` is NULL if no part passes anything on. */
static int launch_passes(scan *job, operation combine, const buffer *passed, shoal_array *out) {
    element identity; /* adding -0 changes nothing, not even the sign of a zero */
    const shoal_type wide = job->variant.accumulator;
    const double nothing = combine == OP_ADD ? -0.0 : 1;
    value_store(types[wide].kind == KIND_COMPLEX ? shoal_value_complex(nothing, combine == OP_ADD ? nothing : 0)
                : types[wide].kind == KIND_REAL  ? shoal_value_real(nothing)
                                                 : shoal_value_signed((int64_t)nothing),
                wide, &identity);

    scan_plan *plan = &job->plan;
    launch launch;
    launch_start(&launch, (plan->parts - 1) * plan->strips.value, job->variant.group);
    launch_add_buffer(&launch, out->memory);
    launch_add_buffer(&launch, passed ? passed : out->memory);
    launch_add(&launch, plan, sizeof *plan);
    launch_add(&launch, &identity, (size_t)types[wide].size);
    if (passed && !job->variant.defines[LOOKS_BACK].value) {
        variant first = job->variant;
        first.name = "a scan (totals of its parts)";
        plan->is_first = true;
        launch.traffic = (uint64_t)((plan->parts - 1) * job->passed_columns * job->total_size);
        TRY(fuse_and_launch(job->source, &first, &launch));
    }
    plan->is_first = false;
    launch.groups += plan->strips.value;
    launch.traffic = array_bytes(out);
    return fuse_and_launch(job->source, &job->variant, &launch);
}

int scan_run(source *source, operation combine, int axis, shoal_array *out) {
    if (!shape_count(&source->shape)) return 0;
    scan job = {.source = source, .plan = measure(&source->shape, axis)};
    if (job.plan.length.value == 1) return map_run(source, out);
    source_simplify(source);
    choose_types(&job, combine);
    device *device = source->device;
    if (device_is_host(device))
        choose_cpu(&job);
    else if (job.plan.inner.value <= SCAN_NARROW)
        choose_rows(&job);
    else
        choose_columns(&job);

    buffer *passed = NULL;
    if (job.variant.defines[LOOKS_BACK].value)
        TRY(look_back_board(device, job.plan.parts, job.total_size, &passed));
    else if (job.plan.parts > 1 && job.plan.share % job.plan.length.value)
        TRY(buffer_acquire(device, (uint64_t)(job.plan.parts * job.passed_columns * job.total_size), &passed));
    const int status = launch_passes(&job, combine, passed, out);
    buffer_release(passed);
    return status;
}
