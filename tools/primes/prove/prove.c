/* ll, prp and llr, as jobs. A unit is a number, or a pair of twins, and is taken alone. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "count.h"
#include "kinds.h"
#include "modulus.h"
#include "order.h"
#include "self_test.h"

/* The self-test of a very large number takes as long as a thousand squarings on a card, nearly all on the host. */
enum { FEWEST_ITERATIONS_TO_TEST = 100000 };

typedef struct finding {
    target target;
    outcome outcome;
} finding;

typedef struct prover {
    order order;
    test test;
    bool has_span;
    span span;
    target target;  /* the one being tested */
    finding latest; /* that was accepted */

    double began, squarings; /* of this run, for the rate */
} prover;

static int create(job *job, const arguments *given, method method) {
    prover *self = job->self = allocated(calloc(1, sizeof *self));
    const int status = order_read(method, given, &self->order);
    self->test.method = method;
    self->test.iterations = self->order.iterations;
    chain_init(&self->test.chain, self->order.wishes);
    if (!status) order_describe(&self->order, job);
    return status;
}

static int create_ll(job *job, const arguments *given) { return create(job, given, BY_LL); }
static int create_prp(job *job, const arguments *given) { return create(job, given, BY_PRP); }
static int create_llr(job *job, const arguments *given) { return create(job, given, BY_LLR); }

/* Opens the ring of the first number that needs the device, if there is one. */
static int start(job *job) {
    prover *self = job->self;
    const targets *targets = &self->order.targets;
    chain *chain = &self->test.chain;
    if (!targets->count) report("%s lists no candidates, so there is nothing to do", targets->path);
    for (uint64_t k = 0; k < targets->count && !chain->ring; k++) {
        if (needs_no_device(targets->list[k])) continue;
        chain_aim(chain, form_of(targets->list[k]));
        TRY(chain_open(chain));
    }
    if (chain->ring && !job->is_brief && !targets->path)
        job_remark(job, "%s on %s: the %s path, %" PRId64 " words of %.2f bits", job->title, job->device,
                   ring_path_name(chain->ring), chain->length, (double)chain->form.n / (double)chain->length);
    const int64_t iterations = self->order.iterations;
    if (chain->ring) job->is_brief = iterations != WHOLE_TEST && iterations < FEWEST_ITERATIONS_TO_TEST;
    return 0;
}

static int self_test(job *job) {
    chain *chain = &((prover *)job->self)->test.chain;
    return chain->ring ? self_test_chain(job, chain) : 0;
}

static int take(job *job) {
    prover *self = job->self;
    self->has_span = job_take(job, 1, &self->span);
    if (!self->has_span) return 0;
    self->target = self->order.targets.list[self->span.first];
    reader saved = {self->span.state, self->span.state_size, false};
    if (saved.left && reader_number(&saved)) self->target.c = -1;
    test_begin(&self->test, form_of(self->target));
    if (!self->span.state || test_restore(&self->test, saved)) return 0;
    return fail("the checkpoint of %s makes no sense: remove the job's files to start it again", job->title);
}

static int save_span(job *job, const span *span, FILE *to) {
    (void)span;
    prover *self = job->self;
    if (self->test.is_done) return 0;
    bytes_write_number(to, self->target.c < 0);
    return test_save(&self->test, to);
}

static int advance(job *job) {
    prover *self = job->self;
    const chain *chain = &self->test.chain;
    const stage stage = self->test.stage;
    const int64_t before = chain->position;
    TRY(test_advance(&self->test));
    if (self->began == 0) /* the first slice is short, and has loaded the value and perhaps compiled kernels */
        self->began = clock_seconds();
    else if (self->test.stage == stage && chain->position > before)
        self->squarings += (double)(chain->position - before);
    if (self->squarings > 0) job->rate = 1e6 * (clock_seconds() - self->began) / self->squarings;
    if (self->test.stage != stage && job->is_solitary && clock_seconds() - self->began > 1)
        job_remark(job, "%s is a probable prime: the proof takes as long again", chain->name);
    job_advance(job, &self->span, (double)chain->position / ((double)chain->course.squarings + 1));
    return 0;
}

/* Of twins, the second is tested only if the first is prime. */
static void give_finding(job *job) {
    prover *self = job->self;
    const chain *chain = &self->test.chain;
    const finding found = {self->target, self->test.outcome};
    const uint64_t errors = chain->errors.round_off + chain->errors.checks;
    if (errors)
        report("%s: %s made %" PRIu64 " error%s, which the checks undid: look to its cooling and clocks", chain->name,
               job->device, errors, plural(errors));
    if (chain->is_unchecked)
        job_remark(job, "%s: the last Jacobi check is left out, since it would take about %.2g s", chain->name,
                   jacobi_seconds(chain->modulus));
    job_found(job, &self->span, &found, sizeof found);
    self->has_span = self->target.is_twin && self->target.c > 0 && found.outcome.verdict != COMPOSITE;
    self->target.c = -1;
    if (self->has_span)
        test_begin(&self->test, form_of(self->target));
    else
        job_done(job, &self->span);
}

static int step(job *job) {
    prover *self = job->self;
    if (!self->has_span) TRY(take(job));
    if (self->has_span && !self->test.is_done) TRY(advance(job));
    while (self->has_span && self->test.is_done) give_finding(job);
    return 0;
}

static int remember(job *job, const void *found, size_t size) {
    prover *self = job->self;
    if (size != sizeof self->latest) return fail("the checkpoint of %s is not this build's: remove it", job->title);
    memcpy(&self->latest, found, size);
    return 0;
}

static int save(job *job, FILE *to) {
    const prover *self = job->self;
    fwrite(&self->latest, sizeof self->latest, 1, to);
    return 0;
}

static int accept_finding(job *job, const void *found, size_t size) {
    TRY(remember(job, found, size));
    const prover *self = job->self;
    const targets *targets = &self->order.targets;
    const target *target = &self->latest.target;
    char spelt[sizeof job->title];
    modulus_spell((form){target->k, target->n, target->c}, spelt, sizeof spelt);
    outcome_print(&self->latest.outcome, job, targets->typed ? targets->typed : targets->path ? spelt : job->title);
    return 0;
}

static const char *record(job *job, struct cJSON *result) {
    const finding *latest = &((const prover *)job->self)->latest;
    outcome_record(&latest->outcome, latest->target.n, result);
    return latest->outcome.path;
}

static void destroy(job *job) {
    prover *self = job->self;
    chain_free(&self->test.chain);
    targets_free(&self->order.targets);
    free(self);
}

#define SHARED_FUNCTIONS                                                                       \
    .format = 1, .start = start, .self_test = self_test, .step = step, .save_span = save_span, \
    .accept = accept_finding, .save = save, .restore = remember, .record = record, .destroy = destroy

#define EXPONENT_HELP "P is a prime up to 1.1e9; with --iterations it need not be prime.\n"

const job_kind ll_job = {.command = {.name = "ll",
                                     .usage = "P [--iterations N]",
                                     .summary = "prove 2^P-1 prime or not, by the Lucas-Lehmer test",
                                     .help = EXPONENT_HELP
                                     "The Jacobi check catches half of a card's errors; prp catches all.\n\n"
                                     "  " PROGRAM_NAME " ll 86243\n"
                                     "  " PROGRAM_NAME " ll M57885161 --iterations 10000\n",
                                     .fewest_words = 1,
                                     .most_words = 1,
                                     .options = mersenne_options},
                         .create = create_ll,
                         SHARED_FUNCTIONS};

const job_kind prp_job = {.command = {.name = "prp",
                                      .usage = "P [--iterations N]",
                                      .summary = "test whether 2^P-1 is a probable prime to base 3",
                                      .help = EXPONENT_HELP
                                      "The Gerbicz check undoes a card's errors. The Res64 is of type 1.\n\n"
                                      "  " PROGRAM_NAME " prp 86243\n"
                                      "  " PROGRAM_NAME " prp M136279841 --iterations 12000\n",
                                      .fewest_words = 1,
                                      .most_words = 1,
                                      .options = mersenne_options},
                          .create = create_prp,
                          SHARED_FUNCTIONS};

const job_kind llr_job = {
    .command = {.name = "llr",
                .usage = "'K*2^N+1' | 'K*2^N-1' | FILE",
                .summary = "prove such numbers prime or not, by the Proth and Lucas-Lehmer-Riesel tests",
                .help =
                    "K is below 2^64, and N is 1.1e9 at most. FILE is an ABC, ABCD or NewPGen file, as sieve writes.\n"
                    "A composite number gets the RES64 that LLR gives.\n\n"
                    "  " PROGRAM_NAME " llr '3*2^382449+1'\n"
                    "  " PROGRAM_NAME " llr survivors.abcd --results tested.txt\n",
                .fewest_words = 1,
                .most_words = 1,
                .options = llr_options},
    .create = create_llr,
    SHARED_FUNCTIONS};
