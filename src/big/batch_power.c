#include "big/batch_power.h"

#include "base/integer.h"
#include "big/batch_teams.h"

int batch_power(batch_job *job) {
    if (device_is_host(job->device)) return batch_run(job, BATCH_power);
    const team_form form = team_form_for(job);
    job->argument = team_seed_exponent(form);
    TRY(batch_run(job, BATCH_start_power));
    if (job->rows) TRY(teams_run_powers(job, form, job->report.steps));
    job->argument = job->report.even_steps;
    return job->report.even_steps ? batch_run_steps(job, BATCH_finish_even_power, job->report.even_steps) : 0;
}

/* With n - 1 = 2^s d, nearly all the work is the power base^d. The squarings that follow start from it, in place. */
int batch_miller_rabin(batch_job *job) {
    if (device_is_host(job->device)) return batch_run(job, BATCH_miller_rabin);
    batch_job split = *job, power = *job;
    int status = batch_run(&split, BATCH_start_test);
    power.operands[0] = job->operands[1];
    power.operands[1] = split.results[0];
    power.operands[2] = split.results[1];
    if (!status) status = batch_power(&power);
    shoal_free(split.results[0]);
    shoal_free(split.results[1]);
    shoal_free(power.results[1]);
    job->results[1] = power.results[0];
    return status ? status : batch_run_steps(job, BATCH_finish_test, (int)larger(split.report.steps, 1));
}
