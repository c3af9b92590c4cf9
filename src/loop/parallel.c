#include "loop/parallel.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "device/transfer.h"
#include "loop/generate.h"
#include "loop/operands.h"

typedef struct run {
    device *device;
    const job *job;
    tiling tiling;
    kernel *kernel;
    operands operands;
    buffer *report;
    element starts[LOOP_CLAUSES];
    launch launch;
} run;

/* A thread's sum starts from the number that changes none, -0; its extreme starts from the user's. */
static void add_arguments(run *run) {
    launch *launch = &run->launch;
    launch_start(launch, run->tiling.groups, run->tiling.form.group);
    launch_add_buffer(launch, run->report);
    launch_add(launch, &run->tiling.plan, sizeof run->tiling.plan);
    for (int k = 0; k < run->job->clause_count; k++) {
        const shoal_clause *clause = run->job->clauses[k];
        const void *value = clause->data;
        if (clause->kind == SHOAL_CLAUSE_SUM) {
            value_store(shoal_value_real(-0.0), result_type(clause), &run->starts[k]);
            value = &run->starts[k];
        }
        if (clause->kind == SHOAL_CLAUSE_VAL || is_result(clause))
            launch_add(launch, value, (size_t)types[result_type(clause)].size);
        if (!is_memory(clause)) continue;
        launch_add(launch, &run->operands.handles[k], sizeof(void *));
        for (int axis = 1; axis < clause->rank; axis++) launch_add(launch, &clause->shape[axis], sizeof(int64_t));
    }
}

static bool is_below(shoal_value a, shoal_value b) {
    if (a.kind == SHOAL_VALUE_REAL) return a.as.parts[0] < b.as.parts[0];
    return a.kind == b.kind ? a.as.integer < b.as.integer : a.kind < b.kind;
}

static void combine_extremes(const shoal_clause *clause, const uint64_t *slots, int64_t count, int stride) {
    shoal_value best = value_load(clause->type, clause->data);
    for (int64_t k = 0; k < count; k++) {
        const shoal_value part = value_load(clause->type, &slots[k * stride]);
        const bool is_nan = best.kind == SHOAL_VALUE_REAL && best.as.parts[0] != best.as.parts[0];
        if (is_nan || (clause->kind == SHOAL_CLAUSE_MINIMUM ? is_below(part, best) : is_below(best, part))) best = part;
    }
    value_store(best, clause->type, (void *)clause->data);
}

/* Integers add modulo 2^64 and keep their low bytes, which come first on every supported host. */
static void combine_sums(const shoal_clause *clause, const uint64_t *slots, int64_t count, int stride) {
    const shoal_value start = value_load(clause->type, clause->data);
    if (start.kind == SHOAL_VALUE_REAL) {
        double total = start.as.parts[0], part;
        for (int64_t k = 0; k < count; k++) total += *(double *)memcpy(&part, &slots[k * stride], sizeof part);
        value_store(shoal_value_real(total), clause->type, (void *)clause->data);
    } else {
        uint64_t total = (uint64_t)start.as.integer;
        for (int64_t k = 0; k < count; k++) total += slots[k * stride];
        memcpy((void *)clause->data, &total, (size_t)types[clause->type].size);
    }
}

static size_t report_bytes(const run *run) {
    return (size_t)larger(run->tiling.groups * run->job->result_count, 1) * sizeof(uint64_t);
}

static int gather_results(const run *run) {
    const job *job = run->job;
    uint64_t *slots = malloc(report_bytes(run));
    if (!slots) return fail_host_memory();
    const int status = buffer_download(run->report, 0, slots, report_bytes(run));
    for (int k = 0, slot = 0; k < job->clause_count && !status; k++)
        if (is_result(job->clauses[k]))
            (job->clauses[k]->kind == SHOAL_CLAUSE_SUM ? combine_sums : combine_extremes)(
                job->clauses[k], slots + slot++, run->tiling.groups, job->result_count);
    free(slots);
    return status;
}

/* Launches take whole bands of tiles, in order, and fewer than 2^32 iterations. CPU threads do not start their tasks in
   order, so there launches are short. */
static int search(run *run) {
    loop_plan *plan = &run->tiling.plan;
    launch *launch = &run->launch;
    const int64_t columns = run->job->iterations / plan->rows, grain = plan->height > 1 ? plan->chunks.value : 1;
    int64_t most = (UINT32_MAX - 1) / (plan->height * plan->span);
    if (device_is_host(run->device)) most = smaller(most, 32 * (int64_t)run->device->processors);
    most = larger(most / grain, 1) * grain;

    uint32_t earliest = UINT32_MAX;
    TRY(buffer_upload(run->report, 0, &earliest, sizeof earliest));
    for (int64_t done = 0; done < run->tiling.groups && earliest == UINT32_MAX; done += launch->groups) {
        launch->first_group = done;
        launch->groups = smaller(most, run->tiling.groups - done);
        plan->window = done / plan->chunks.value * plan->height * columns + done % plan->chunks.value * plan->span;
        TRY(kernel_launch(run->kernel, launch, "a search"));
        TRY(buffer_download(run->report, 0, &earliest, sizeof earliest));
    }
    job_report_first(run->job, earliest == UINT32_MAX ? -1 : plan->window + earliest);
    return 0;
}

static int launch_and_fetch(run *run, bool *has_begun) {
    TRY(buffer_acquire(run->device, report_bytes(run), &run->report));
    add_arguments(run);
    if (run->job->first_count) return search(run);
    *has_begun = true;
    TRY(kernel_launch(run->kernel, &run->launch, "a loop"));
    TRY(operands_fetch(&run->operands, run->job));
    return run->job->result_count ? gather_results(run) : 0;
}

int parallel_run(device *device, const body *body, const job *job, bool *has_begun) {
    run run;
    run.device = device;
    run.job = job;
    run.report = NULL;
    tiling_choose(device, body, job, &run.tiling);
    TRY(loop_kernel(device, job, &run.tiling.form, &run.kernel));
    int status = operands_send(&run.operands, job, device);
    if (!status) status = launch_and_fetch(&run, has_begun);
    operands_release(&run.operands, job);
    buffer_release(run.report);
    return status;
}
