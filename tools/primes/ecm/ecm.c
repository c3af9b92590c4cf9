/* Stage 1 of the elliptic curve method. A unit of the job is a curve, and a span is a batch that climbs together. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "count.h"
#include "curve.h"
#include "kinds.h"
#include "ladder.h"
#include "multiplier.h"
#include "number.h"
#include "results.h"
#include "team.h"

static const uint64_t MOST_B1 = 1000000000000, SIGMAS_END = UINT64_C(1) << 32;

typedef struct ecm {
    problem problem;
    uint64_t curves;   /* 0 until the device has set the default */
    bool needs_curves; /* false if N is already factored, and no particular curves are asked for */
    bool is_quiet;
    multiplier multiplier;
    ladder ladder;
    batch batch; /* it has numbers while a span is held */
    finder finder;
    results results;
} ecm;

static int read_number(problem *problem, const char *text) {
    TRY(number_read("N", text, MOST_BITS, problem->number));
    if (mpz_cmp_ui(problem->number, 2) < 0)
        return fail_usage("N is %lu, which has no prime factors: give a number of at least 2",
                          mpz_get_ui(problem->number));
    mpz_tdiv_q_2exp(problem->n, problem->number, mpz_scan1(problem->number, 0));
    return 0;
}

/* Leaves room for the curves, or for any default number of them. */
static int draw_sigma(uint64_t curves, uint64_t *sigma) {
    if (getentropy(sigma, sizeof *sigma)) return fail("the system gave no random number: choose one with --sigma");
    *sigma = LEAST_SIGMA + *sigma % (SIGMAS_END - LEAST_SIGMA - (curves ? curves : 1 << 26) + 1);
    return 0;
}

static int read_sigma(const char *text, uint64_t curves, uint64_t *sigma) {
    const char *colon = strchr(text, ':');
    if (colon && strncmp(text + strspn(text, " \t"), "3:", 2) != 0)
        return fail_usage("--sigma %.40s is not of parametrization 3, the only one here: write 3:S, or S alone", text);
    TRY(number_read_u64("--sigma", colon ? colon + 1 : text, LEAST_SIGMA, SIGMAS_END - 1, sigma));
    if (*sigma + curves <= SIGMAS_END) return 0;
    return fail_usage("%" PRIu64 " curves from sigma %" PRIu64 " would pass the last sigma, %" PRIu64
                      ": lower --sigma or --curves",
                      curves, *sigma, SIGMAS_END - 1);
}

static void set_units(job *job) {
    const ecm *self = job->self;
    job->units = self->needs_curves ? self->curves : 0;
    job->amount = (double)job->units;
}

static int create(job *job, const arguments *given) {
    ecm *self = job->self = allocated(calloc(1, sizeof *self));
    problem *problem = &self->problem;
    mpz_inits(problem->number, problem->n, NULL);
    multiplier_init(&self->multiplier);
    self->finder.problem = self->results.problem = problem;
    self->finder.job = job;

    const char *b1 = arguments_value(given, "--b1"), *sigma = arguments_value(given, "--sigma");
    const char *curves = arguments_value(given, "--curves"), *save = arguments_value(given, "--save");
    TRY(read_number(problem, given->words[0]));
    if (!b1) return fail_usage("ecm needs a bound for stage 1, such as --b1 50000, which suits factors of 25 digits");
    TRY(number_read_u64("--b1", b1, 2, MOST_B1, &problem->b1));
    if (curves) TRY(number_read_u64("--curves", curves, 1, SIGMAS_END - LEAST_SIGMA, &self->curves));
    uint64_t first_sigma;
    TRY(sigma ? read_sigma(sigma, self->curves, &first_sigma) : draw_sigma(self->curves, &first_sigma));
    problem->first_sigma = (uint32_t)first_sigma;
    self->is_quiet = arguments_value(given, "--quiet");

    factors_start(&self->results.known, problem->number);
    factors_start(&self->finder.seen, problem->number);
    self->needs_curves =
        mpz_cmp_ui(problem->n, 1) > 0 && (sigma || curves || save || !factors_are_complete(&self->results.known));

    const size_t digits = number_digits(problem->number);
    snprintf(job->title, sizeof job->title, "%zu digit%s B1=%" PRIu64, digits, plural(digits), problem->b1);
    job->parameters = text_format("N=%Zd B1=%" PRIu64 " sigma=%" PRIu64 " curves=%" PRIu64 " save=%s", problem->number,
                                  problem->b1, sigma ? first_sigma : 0, self->curves, save ? save : "");
    job->rate_name = "curves a second";
    job->rate_seconds = 1;
    job->append_to = save;
    job->suits_cpu = !self->needs_curves || (curves && ladder_suits_cpu(self->curves));
    set_units(job);
    return 0;
}

/* Before the results, which a long run gives late. */
static void announce(const job *job) {
    const ecm *self = job->self;
    report("%s on %s: sigma=3:%" PRIu32 " to 3:%" PRIu64 "%s", job->title, job->device, self->problem.first_sigma,
           self->problem.first_sigma + self->curves - 1,
           factors_are_complete(&self->results.known) ? ", though every prime factor of N is known" : "");
}

static int start(job *job) {
    ecm *self = job->self;
    const problem *problem = &self->problem;
    TRY(ladder_create(&self->ladder));
    const uint64_t filling = (uint64_t)self->ladder.batch_curves * (uint64_t)job->ranks,
                   left = SIGMAS_END - problem->first_sigma;
    if (!self->curves) self->curves = filling < left ? filling : left;
    set_units(job);
    job->is_brief = !job->units;
    if (job->units && !self->is_quiet && !team_rank()) announce(job);
    return 0;
}

static int check(const job *job, const batch *batch) {
    const int64_t curve = batch_find_fault(batch);
    if (curve < 0) return 0;
    return fail("%s made a mistake in the curve with sigma 3:%" PRId64 ": check the device's clocks and cooling, and "
                "then run this command again, which goes on from its last sound checkpoint",
                job->device, batch->first_sigma + curve);
}

static int climb_all(ladder *ladder, batch *batch, const mpz_t multiplier) {
    TRY(ladder_load(ladder, batch, multiplier));
    while (batch->steps < ladder->total_steps) TRY(ladder_climb(ladder, batch));
    return ladder_fetch(ladder, batch);
}

/* Of the sigmas from 1000, the first to find this prime with B1 = 200 is 1007. */
enum { TEST_PRIME = 177681827, TEST_B1 = 200, TEST_SIGMA = 1007, TEST_CURVES = 2 };

static void count_right_outcome(const outcome *outcome, void *right) {
    *(int *)right += !mpz_divisible_ui_p(outcome->common, TEST_PRIME) == (outcome->sigma != TEST_SIGMA);
}

/* On a multiple of the prime that fills N's width, so that it runs N's own kernel. */
static int self_test(job *job) {
    ecm *self = job->self;
    mpz_t n;
    mpz_init(n);
    mpz_setbit(n, 32 * (mp_bitcnt_t)words_of(self->problem.n));
    mpz_sub_ui(n, n, mpz_fdiv_ui(n, 2UL * TEST_PRIME) + TEST_PRIME);
    multiplier multiplier;
    multiplier_init(&multiplier);
    while (!multiplier_prepare(&multiplier, TEST_B1, 0)) continue;
    batch batch;
    batch_create(&batch, n, TEST_SIGMA + 1 - TEST_CURVES, TEST_CURVES);

    int right = 0, status = climb_all(&self->ladder, &batch, multiplier.value);
    if (!status && batch_find_fault(&batch) < 0) batch_settle(&batch, TEST_B1, count_right_outcome, &right);
    if (!status && right != TEST_CURVES)
        status = fail_self_test(job, "the curves that find the factor %d came out wrong", TEST_PRIME);
    ladder_unload(&self->ladder);
    batch_free(&batch);
    multiplier_clear(&multiplier);
    mpz_clear(n);
    return status;
}

static int take_batch(job *job, ecm *self) {
    span *span = &self->finder.span;
    if (!job_take(job, (uint64_t)self->ladder.batch_curves, span)) return 0;
    batch_create(&self->batch, self->problem.n, (uint32_t)(self->problem.first_sigma + span->first),
                 (int64_t)span->count);
    if (!span->state || batch_restore(&self->batch, span->state, span->state_size)) return 0;
    return fail("the checkpoint's curves are not of this job: remove the checkpoint");
}

static int end_segment(job *job, ecm *self) {
    TRY(ladder_fetch(&self->ladder, &self->batch));
    ladder_unload(&self->ladder);
    TRY(check(job, &self->batch));
    finder_settle(&self->finder, &self->batch, self->multiplier.high);
    if (self->batch.low < self->problem.b1) return 0;
    batch_free(&self->batch);
    job_done(job, &self->finder.span);
    return 0;
}

static int step(job *job) {
    ecm *self = job->self;
    batch *batch = &self->batch;
    ladder *ladder = &self->ladder;
    if (!batch->numbers) return take_batch(job, self);
    if (!multiplier_prepare(&self->multiplier, self->problem.b1, batch->low)) return 0;
    if (!ladder_is_loaded(ladder)) TRY(ladder_load(ladder, batch, self->multiplier.value));
    if (batch->steps == ladder->total_steps) return end_segment(job, self);

    TRY(ladder_climb(ladder, batch));
    const double within = (double)(self->multiplier.high - batch->low) * (double)batch->steps;
    job_advance(job, &self->finder.span,
                ((double)batch->low + within / (double)ladder->total_steps) / (double)self->problem.b1);
    return 0;
}

static int save_span(job *job, const span *span, FILE *to) {
    (void)span;
    ecm *self = job->self;
    if (ladder_is_loaded(&self->ladder)) {
        TRY(ladder_fetch(&self->ladder, &self->batch));
        TRY(check(job, &self->batch));
    }
    batch_save(&self->batch, to);
    return 0;
}

static int accept(job *job, const void *finding, size_t size) {
    (void)size;
    results_accept(&((ecm *)job->self)->results, job, finding);
    return 0;
}

static int save(job *job, FILE *to) {
    const ecm *self = job->self;
    fwrite(&self->problem.first_sigma, sizeof self->problem.first_sigma, 1, to);
    fwrite(&self->curves, sizeof self->curves, 1, to);
    fwrite(&self->results.tally, sizeof self->results.tally, 1, to);
    factors_save(&self->results.known, to);
    return 0;
}

static int restore(job *job, const void *saved, size_t size) {
    ecm *self = job->self;
    FILE *from = allocated(fmemopen((void *)saved, size, "r"));
    const bool is_whole = fread(&self->problem.first_sigma, sizeof self->problem.first_sigma, 1, from) &&
                          fread(&self->curves, sizeof self->curves, 1, from) &&
                          fread(&self->results.tally, sizeof self->results.tally, 1, from) &&
                          factors_restore(&self->results.known, from);
    fclose(from);
    set_units(job);
    return is_whole ? 0 : fail("the checkpoint's results are not of this job: remove the checkpoint");
}

static int finish(job *job) {
    results_finish(&((ecm *)job->self)->results, job);
    return 0;
}

static void destroy(job *job) {
    ecm *self = job->self;
    ladder_unload(&self->ladder);
    batch_free(&self->batch);
    multiplier_clear(&self->multiplier);
    factors_clear(&self->finder.seen);
    factors_clear(&self->results.known);
    mpz_clears(self->problem.number, self->problem.n, NULL);
    free(self);
}

static const option options[] = {
    {"--b1", "B1", "the bound of stage 1, from 2 to 1e12", NULL},
    {"--sigma", "S", "the first curve, as S or 3:S, from 2 to 2^32-1; the others follow it (default: random)", NULL},
    {"--curves", "C", "how many curves to run (default: as many as fill the device)", "-c"},
    {"--save", "FILE", "add each curve's residue to FILE, for stage 2 by `ecm -resume FILE B1 B2`", NULL},
    {0},
};

const job_kind ecm_job = {
    .command = {"ecm", "N --b1 B1 [--sigma S] [--curves C] [--save FILE]",
                "look for factors of N by stage 1 of the elliptic curve method",
                "N is a number or an expression, of up to 4096 bits. The curves are GMP-ECM's with -param 3.\n"
                "For factors of 25, 30, 35, 40 and 45 digits the usual B1 is 5e4, 25e4, 1e6, 3e6 and 11e6.\n\n"
                "  " PROGRAM_NAME " ecm '2^128+1' --b1 11000\n"
                "  " PROGRAM_NAME " ecm '(2^499-1)/20959' --b1 5e4 --curves 1000 --save stage1.txt\n",
                1, 1, options},
    .format = 1,
    .create = create,
    .start = start,
    .self_test = self_test,
    .step = step,
    .save_span = save_span,
    .accept = accept,
    .save = save,
    .restore = restore,
    .finish = finish,
    .destroy = destroy,
};
