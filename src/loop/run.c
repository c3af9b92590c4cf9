#include "loop/run.h"

#include "base/integer.h"
#include "device/transfer.h"
#include "loop/bins.h"
#include "loop/results.h"

enum { REPORTED_GROUPS = 1 << 17, FIRST_RECORDS = 1 << 20 };

int run_prepare(run *run, course *course, job *job) {
    run->course = course;
    run->job = job;
    tiling_choose(course->device, course->body, job, course->options, &run->tiling);
    run->tiling.plan.copies = job->has_bins ? bins_copies(course->device, job, &run->tiling) : 0;
    const double start = system_time();
    const int status = loop_kernel(course->device, job, &run->tiling.form, &run->kernel);
    course->setup_seconds += system_time() - start;
    return status;
}

int run_reserve_records(run *run, int clause, int64_t capacity) {
    struct output *output = &run->outputs[clause];
    buffer_release(output->records);
    output->records = NULL;
    TRY(buffer_acquire(run->course->device, (uint64_t)(capacity + 1) * LIST_RECORD, &output->records));
    output->size = capacity;
    output->handle = output->records->handle;
    return buffer_upload(output->records, 0, &(uint64_t){0}, sizeof(uint64_t));
}

/* A launch that changes memory cannot be repeated, so it is kept to as many groups as cannot overflow a list. */
static int make_list(run *run, int k) {
    const job *job = run->job;
    const loop_plan *plan = &run->tiling.plan;
    const int emits = run->course->body->uses[k].emits;
    const int64_t band = smaller(plan->height * plan->span * tiling_band(&run->tiling), job->iterations);
    const int64_t usual = smaller(FIRST_RECORDS, (int64_t)run->course->device->memory / 32 / LIST_RECORD);
    int64_t capacity = smaller(job->iterations, usual);
    if (job->changes_memory && emits > 0) {
        capacity = larger(capacity, band) * emits;
        run->most_groups = smaller(run->most_groups, larger(capacity / emits / (plan->height * plan->span), 1));
    } else if (job->changes_memory) {
        capacity = larger(job->clauses[k]->shape[0], 4 * usual);
    }
    return run_reserve_records(run, k, capacity);
}

/* A thread's sum starts from the number that changes none, -0. Its extreme starts from the best so far. */
static int make_output(run *run, int k, int64_t *words) {
    const shoal_clause *clause = run->job->clauses[k];
    struct output *output = &run->outputs[k];
    if (is_list(clause)) return make_list(run, k);
    if (is_bins(clause)) {
        shoal_array *bins;
        TRY(bins_make(run->course->device, clause, &run->tiling, &bins));
        output->bins = bins;
        output->handle = bins->memory->handle;
        const int64_t count = element_count(clause);
        output->size =
            is_real_bins(clause) ? log2_down(clamp(run->tiling.form.cache_slots / larger(count, 1), 1, 32)) : *words;
        if (!is_real_bins(clause)) *words += count * types[device_type(clause)].size / 4;
    } else {
        const bool is_sum = clause->kind == SHOAL_CLAUSE_SUM;
        value_store(is_sum ? shoal_value_real(-0.0) : value_load(clause->type, clause->view), device_type(clause),
                    &output->start);
        output->rank = INT64_MAX;
    }
    return 0;
}

static int make_buffers(run *run) {
    const job *job = run->job;
    device *device = run->course->device;
    run->most_groups = run->tiling.plan.copies ? run->tiling.plan.copies
                       : job->has_numbers      ? REPORTED_GROUPS
                                               : INT64_MAX;
    run->can_fault = run->course->options.checks || job->has_bins || run->course->body->effects & EFFECT_ASSERTS;
    int64_t words = 0;
    for (int k = 0; k < job->clause_count; k++)
        if (is_result(job->clauses[k])) TRY(make_output(run, k, &words));
    const int64_t slots =
        job->has_numbers ? smaller(run->tiling.groups, run->most_groups) * report_slot(job, job->clause_count) : 1;
    TRY(buffer_acquire(device, (uint64_t)slots * sizeof(uint64_t), &run->report));
    if (job->first_count) TRY(buffer_upload(run->report, 0, &(uint32_t){UINT32_MAX}, sizeof(uint32_t)));
    if (!run->can_fault) return 0;
    TRY(buffer_acquire(device, (FAULT_RECORDS + 1) * sizeof(fault_record), &run->faults));
    return buffer_upload(run->faults, 0, &(uint32_t){0}, sizeof(uint32_t));
}

static void add_arguments(run *run, const operands *operands) {
    launch *launch = &run->launch;
    launch_start(launch, run->tiling.groups, run->tiling.form.group);
    launch->is_alone = run->course->is_trial;
    launch->is_backwards = run->course->options.shuffles;
    launch_add_buffer(launch, run->report);
    launch_add(launch, &run->tiling.plan, sizeof run->tiling.plan);
    launch_add_buffer(launch, run->faults ? run->faults : run->report);
    for (int k = 0; k < run->job->clause_count; k++) {
        const shoal_clause *clause = run->job->clauses[k];
        const struct output *output = &run->outputs[k];
        if (is_memory(clause)) {
            launch_add(launch, &operands->handles[k], sizeof(void *));
            for (int axis = 0; axis < clause->rank; axis++) launch_add(launch, &clause->shape[axis], sizeof(int64_t));
            if (run->tiling.form.has_windows) launch_add(launch, &operands->origins[k], sizeof(int64_t));
        } else if (is_bins(clause) || is_list(clause)) {
            launch_add(launch, &output->handle, sizeof(void *));
            for (int axis = 0; is_bins(clause) && axis < clause->rank; axis++)
                launch_add(launch, &clause->shape[axis], sizeof(int64_t));
            launch_add(launch, &output->size, sizeof(int64_t));
        } else if (is_number(clause)) {
            launch_add(launch, &output->start, (size_t)types[device_type(clause)].size);
        } else if (clause->kind == SHOAL_CLAUSE_VAL) {
            launch_add(launch, clause->data, element_size(clause));
        }
    }
}

int run_execute(run *run, const operands *operands) {
    const job *job = run->job;
    run->report = run->faults = NULL;
    for (int k = 0; k < job->clause_count; k++) run->outputs[k] = (struct output){.size = 0};
    int status = make_buffers(run);
    if (!status) {
        add_arguments(run, operands);
        run->course->has_begun |= !job->first_count;
        status = run_launches(run);
    }
    for (int k = 0; k < job->clause_count; k++) {
        if (!status && run->outputs[k].bins) status = bins_gather(job->clauses[k], run->outputs[k].bins);
        shoal_free(run->outputs[k].bins);
        buffer_release(run->outputs[k].records);
    }
    buffer_release(run->report);
    buffer_release(run->faults);
    return status;
}
