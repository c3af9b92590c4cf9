#include "big/batch_job.h"

#include "base/integer.h"
#include "big/batch_tuning.h"
#include "device/launch.h"
#include "device/transfer.h"
#include "dialect/big.h"
#include "dialect/prelude.h"

EMBEDDED(batch_plan);
EMBEDDED(batch_row);
EMBEDDED(batch_tiled);
EMBEDDED(batch_whole);
EMBEDDED(batch_steps);

#define DESCRIBE(name, first, second, reading, cost, fault) {#name, {first, second}, reading, cost, fault},
static const struct {
    const char *name;
    batch_result results[BATCH_RESULTS];
    batch_reading reading;
    int cost;
    const char *fault;
} OPERATIONS[] = {BATCH_OPERATIONS(DESCRIBE)};

batch_plan batch_plan_of(const batch_job *job) {
    batch_plan plan = {.argument = job->argument, .words = job->words};
    for (int k = 0; k < BATCH_OPERANDS && job->operands[k]; k++) {
        const int words = batch_words(job->operands[k]);
        plan.layouts[k] = (batch_layout){words, batch_rows(job->operands[k]) == 1 ? 0 : words};
    }
    return plan;
}

static int make_result(const batch_job *job, batch_result kind, shoal_array **made) {
    shape shape = {job->is_single ? 0 : 1, {job->rows}};
    if (kind == A_TRUTH || kind == A_SIGN)
        return array_make(job->device, kind == A_TRUTH ? SHOAL_BOOL : SHOAL_INT8, &shape, made);
    shape.extents[shape.rank++] = job->words * (kind == A_PRODUCT ? 8 : 4) / types[job->limb].size;
    return array_make(job->device, job->limb, &shape, made);
}

typedef struct row_form {
    char name[8];
    int operation, words;
} row_form;

static int write_kernel(const device *device, const void *context, text *source) {
    const row_form *form = context;
    prelude_write(device, source);
    big_needs needs = {.any = true};
    needs.limbs[form->words] = true;
    text_add(source, "typedef u32 uint32_t;\ntypedef u64 uint64_t;\n");
    big_write_types(&needs, source);
    big_write_functions(device, &needs, "", source);
    text_print(source, "typedef shoal_big%d number;\n", 32 * form->words);
    text_print(source, "#define GROUP %d\n#define WORDS %d\n#define OPERATION row_%s\n", ROW_GROUP, form->words,
               OPERATIONS[form->operation].name);
    text_print(source, "%s%s%s%s%s", batch_plan_code, batch_row_code, batch_tiled_code, batch_whole_code,
               batch_steps_code);
    return 0;
}

static int read_report(batch_job *job, batch_operation operation, const batch_plan *plan, const buffer *memory) {
    batch_report report;
    TRY(device_doze(job->device));
    TRY(buffer_download(memory, 0, &report, sizeof report));
    if (report.fault)
        return fail(SHOAL_ERROR_VALUE, "%s: row %lld %s", job->call, (long long)(plan->end_row - report.fault),
                    OPERATIONS[operation].fault);
    job->report = report;
    return 0;
}

/* How the rows and their steps are cut into launches, and on the CPU into tasks. */
typedef struct cut {
    int64_t rows;
    int group_rows, steps;
} cut;

static cut choose_cut(const batch_job *job, batch_operation operation, int steps) {
    const int64_t step_cost = (int64_t)OPERATIONS[operation].cost * job->words * job->words;
    if (device_is_host(job->device))
        return (cut){MOST_LAUNCH_ROWS, (int)clamp(TASK_COST / step_cost, 1, MOST_TASK_ROWS), steps};
    const int64_t budget = launch_cost(job->device) / step_cost; /* in rows times steps */
    const int64_t wave = (int64_t)job->device->processors * BUSY_THREADS;
    const int64_t rows = clamp(budget / steps, wave, MOST_LAUNCH_ROWS);
    return (cut){rows, ROW_GROUP, (int)clamp(budget / rows, 1, steps)};
}

/* Without a `report` to read, nothing is waited for. */
static int launch_all(batch_job *job, batch_operation operation, int steps, const kernel *kernel,
                      const buffer *report) {
    const cut cut = choose_cut(job, operation, steps);
    batch_plan plan = batch_plan_of(job);
    plan.group_rows = cut.group_rows;
    launch launch;
    launch_start(&launch, 0, device_is_host(job->device) ? 1 : ROW_GROUP);
    const buffer *unused = job->results[0]->memory;
    for (int k = 0; k < BATCH_RESULTS; k++)
        launch_add_buffer(&launch, job->results[k] ? job->results[k]->memory : unused);
    for (int k = 0; k < BATCH_OPERANDS; k++)
        launch_add_buffer(&launch, job->operands[k] ? job->operands[k]->memory : unused);
    launch_add_buffer(&launch, report ? report : unused);
    launch_add(&launch, &plan, sizeof plan);
    for (plan.first_row = 0; plan.first_row < job->rows; plan.first_row = plan.end_row) {
        plan.end_row = smaller(plan.first_row + cut.rows, job->rows);
        launch.groups = divide_up(plan.end_row - plan.first_row, cut.group_rows);
        for (plan.first_step = 0; plan.first_step < steps; plan.first_step = plan.end_step) {
            plan.end_step = (int)smaller(plan.first_step + cut.steps, steps);
            TRY(kernel_launch(kernel, &launch, job->call));
        }
        if (report) TRY(read_report(job, operation, &plan, report));
    }
    return 0;
}

int batch_run_steps(batch_job *job, batch_operation operation, int steps) {
    for (int k = 0; k < BATCH_RESULTS; k++)
        if (OPERATIONS[operation].results[k] && !job->results[k])
            TRY(make_result(job, OPERATIONS[operation].results[k], &job->results[k]));
    if (!job->rows) return 0;
    const int tile = (int)smaller(job->words & -job->words, LARGEST_TILE);
    const row_form form = {"rows", operation, OPERATIONS[operation].reading == TILES ? tile : job->words};
    kernel *kernel;
    TRY(kernel_find(job->device, &form, sizeof form, write_kernel, &form, &kernel));
    if (!OPERATIONS[operation].fault) return launch_all(job, operation, steps, kernel, NULL);

    buffer *report;
    TRY(buffer_acquire(job->device, sizeof(batch_report), &report));
    int status = buffer_upload(report, 0, &(batch_report){0}, sizeof(batch_report));
    if (!status) status = launch_all(job, operation, steps, kernel, report);
    buffer_release(report);
    return status;
}

int batch_run(batch_job *job, batch_operation operation) { return batch_run_steps(job, operation, 1); }
