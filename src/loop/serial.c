#include "loop/serial.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "loop/operands.h"
#include "loop/rules.h"

typedef struct serial_run {
    job job;
    operands operands;
    double start;
} serial_run;

int serial_begin(shoal_loop *loop, const job *job, device *serial) {
    serial_run *run = malloc(sizeof *run);
    if (!run) return fail_host_memory();
    run->job = *job;
    run->start = log_is_on() ? system_time() : 0;
    const int status = operands_send(&run->operands, job, serial);
    if (status) {
        operands_release(&run->operands, job);
        free(run);
        return status;
    }
    for (int k = 0; k < job->clause_count; k++)
        if (is_memory(job->clauses[k])) job->clauses[k]->view = run->operands.handles[k];
    loop->state = run;
    return 0;
}

static void keep_results(const job *job, bool broke) {
    int64_t iteration = 0;
    for (int k = 0; k < job->range_count && broke; k++)
        iteration = iteration * range_length(job->ranges[k]) + (job->ranges[k]->shape[2] - job->ranges[k]->shape[0]);
    job_report_first(job, broke ? iteration : -1);
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (clause->kind == SHOAL_CLAUSE_SUM && clause->type == SHOAL_FLOAT32)
            *(float *)clause->data = (float)*(const double *)clause->view;
        else if (is_result(clause))
            memcpy((void *)clause->data, clause->view, (size_t)types[clause->type].size);
    }
}

int serial_end(shoal_loop *loop) {
    serial_run *run = loop->state;
    const job *job = &run->job;
    if (run->start) log_line("serial: ran a loop in %.3f ms", 1e3 * (system_time() - run->start));
    const int status =
        loop->broke && !job->first_count ? fail_break_without_first() : operands_fetch(&run->operands, job);
    if (!status) keep_results(job, loop->broke);
    operands_release(&run->operands, job);
    free(run);
    return status;
}
