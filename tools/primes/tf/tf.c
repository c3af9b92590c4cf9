/* Trial factoring of Mersenne numbers, as a job. A finding is a factor, as a uint128. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <cjson/cJSON.h>

#include "count.h"
#include "kinds.h"
#include "number.h"
#include "small.h"
#include "stages.h"
#include "trial.h"

/* A job of fewer candidates is over before a trial of the device would be. */
enum { BRIEF_CANDIDATES = 1 << 24 };

#define STEP_SECONDS 0.15
#define MOST_STEP_GROWTH 8.0

/* A kernel for just one exponent and level is a tenth faster, so a stage that takes this long repays compiling it. */
#define SPECIALISING_SECONDS 3.0

typedef struct factoring {
    assignment assignment;
    stages stages;
    searcher *searcher;
    choice choice;
    double step_units;
    uint128 *factors; /* so far, in ascending order */
    size_t factor_count;
} factoring;

static int read_exponent(const char *text, uint32_t *exponent) {
    TRY(number_read_exponent("P", text, UINT32_MAX, exponent));
    return number_check_exponent(*exponent);
}

static int read_levels(const char *low_text, const char *high_text, assignment *assignment) {
    uint64_t low, high;
    TRY(number_read_u64("LO", low_text, 0, MOST_BITS - 1, &low));
    TRY(number_read_u64("HI", high_text, 1, MOST_BITS, &high));
    assignment->low_bits = (int)low, assignment->high_bits = (int)high;
    if (low < high) return 0;
    return fail_usage("LO is %d and HI is %d, but LO must be the smaller: factors of %d bits lie between %d and %d",
                      (int)low, (int)high, (int)high, (int)high - 1, (int)high);
}

static int read_window(const char *text, assignment *assignment) {
    assignment->last_k = (uint128)1 << MOST_BITS;
    if (!text) return 0;
    mpz_t first, last;
    mpz_inits(first, last, NULL);
    const int status = number_read_range("--k", text, 127, first, last);
    if (!status) assignment->first_k = get_wide(first), assignment->last_k = get_wide(last);
    mpz_clears(first, last, NULL);
    return status;
}

static int read_arithmetic(const char *text, choice *choice) {
    if (!text) return 0;
    choice->arithmetic = strcasecmp(text, IN_DOUBLES.name) == 0 ? &IN_DOUBLES : &IN_INTEGERS;
    if (strcasecmp(text, choice->arithmetic->name) == 0) return 0;
    return fail_usage("--kernel is `%s`, but must be %s or %s", text, IN_INTEGERS.name, IN_DOUBLES.name);
}

static char *decimal(uint128 number) {
    mpz_t wide;
    mpz_init(wide);
    set_wide(wide, number);
    char *digits = text_format("%Zd", wide);
    mpz_clear(wide);
    return digits;
}

static void describe(job *job, const assignment *assignment) {
    char *first = decimal(assignment->first_k), *last = decimal(assignment->last_k);
    snprintf(job->title, sizeof job->title, "M%u %d-%d", assignment->exponent, assignment->low_bits,
             assignment->high_bits);
    job->parameters = text_format("%s k=%s:%s", job->title, first, last);
    free(first), free(last);
}

static int create(job *job, const arguments *given) {
    factoring *self = job->self = allocated(calloc(1, sizeof *self));
    assignment *assignment = &self->assignment;
    TRY(read_exponent(given->words[0], &assignment->exponent));
    TRY(read_levels(given->words[1], given->words[2], assignment));
    TRY(read_window(arguments_value(given, "--k"), assignment));
    TRY(read_arithmetic(arguments_value(given, "--kernel"), &self->choice));
    stages_plan(assignment, &self->stages);
    if (self->stages.is_outside)
        report("no k in %s gives a candidate 2kP+1 between 2^%d and 2^%d", arguments_value(given, "--k"),
               assignment->low_bits, assignment->high_bits);

    describe(job, assignment);
    job->units = self->stages.units;
    job->amount = self->stages.ghz_days;
    job->rate_name = "GHz-days a day";
    job->rate_seconds = 86400;
    job->is_brief = self->stages.candidates < BRIEF_CANDIDATES;
    return 0;
}

static const stage *longest_stage(const stages *stages) {
    const stage *longest = stages->list;
    for (int k = 1; k < stages->count; k++)
        if (stages->list[k].count > longest->count) longest = &stages->list[k];
    return longest;
}

/* As much of a stage as one search can take. */
static search search_of(const factoring *self, const stage *stage) {
    return (search){.arithmetic = self->choice.arithmetic,
                    .exponent = self->assignment.exponent,
                    .first_k = stage->first_k,
                    .count = stage->count < LONGEST_SEARCH ? (uint64_t)stage->count : LONGEST_SEARCH,
                    .is_specialised =
                        self->choice.speed > 0 && (double)stage->count > self->choice.speed * SPECIALISING_SECONDS};
}

static int start(job *job) {
    factoring *self = job->self;
    if (!job->units) {
        if (!self->choice.arithmetic) self->choice.arithmetic = &IN_INTEGERS;
        return 0;
    }
    if (searcher_create(job->device, job->has_groups, &self->searcher)) return fail_library();
    const search sample = search_of(self, longest_stage(&self->stages));
    TRY((job->is_brief ? trial_guess : trial_choose)(self->searcher, &sample, &self->choice));
    self->step_units =
        job->is_brief ? (double)job->units : self->choice.speed * STEP_SECONDS / (double)self->stages.unit_length;
    return 0;
}

static int self_test(job *job) {
    const factoring *self = job->self;
    search before = {0};
    for (int k = 0; k < self->stages.count; k++) {
        const search sample = search_of(self, &self->stages.list[k]);
        if (!k || search_form(&sample) != search_form(&before) || sample.is_specialised != before.is_specialised)
            TRY(trial_known_factors(job, self->searcher, &sample, self->choice.speed));
        before = sample;
    }
    return 0;
}

/* Checks a candidate that the device calls a factor, and hands on it or its cofactor. */
static int verify(job *job, const span *span, const stage *stage, uint128 k) {
    const uint32_t exponent = ((const factoring *)job->self)->assignment.exponent;
    mpz_t factor, other;
    mpz_init(factor), mpz_init_set_ui(other, 2);
    set_wide(factor, candidate_of(exponent, k));
    mpz_powm_ui(other, other, exponent, factor);
    const bool divides = mpz_cmp_ui(other, 1) == 0;
    if (divides && stage->is_mirrored) set_mersenne(other, exponent), mpz_divexact(factor, other, factor);
    const uint128 found = get_wide(factor);
    mpz_clears(factor, other, NULL);
    if (divides) return job_found(job, span, &found, sizeof found), 0;
    char *digits = decimal(found);
    report("%s took %s for a factor of M%u, which it is not: the device or its driver is faulty, so try another",
           job->device, digits, exponent);
    free(digits);
    return JOB_FAILED;
}

static int search_stage(job *job, const span *span, const stage *stage) {
    const factoring *self = job->self;
    search search = search_of(self, stage);
    search.count = stage_part(&self->stages, stage, span->first, span->count, &search.first_k);
    if (!search.count) return 0;
    hits hits;
    if (searcher_run(self->searcher, &search, &hits)) return fail_library();
    for (size_t k = 0; k < hits.count; k++)
        TRY(verify(job, span, stage, search.first_k + hits.offsets[stage->is_mirrored ? hits.count - 1 - k : k]));
    return 0;
}

static int step(job *job) {
    factoring *self = job->self;
    if (!job->units) return 0;
    const uint64_t most_units = LONGEST_SEARCH / self->stages.unit_length;
    span span;
    if (!job_take(job, (uint64_t)fmin(self->step_units + 1, (double)most_units), &span)) return 0;
    const double before = clock_seconds();
    for (int k = 0; k < self->stages.count; k++) TRY(search_stage(job, &span, &self->stages.list[k]));
    job_done(job, &span);
    self->step_units = (double)span.count * fmin(STEP_SECONDS / (clock_seconds() - before), MOST_STEP_GROWTH);
    return 0;
}

static int remember(job *job, const void *factors, size_t size) {
    factoring *self = job->self;
    if (!size) return 0;
    self->factors = allocated(realloc(self->factors, self->factor_count * sizeof *self->factors + size));
    memcpy(self->factors + self->factor_count, factors, size);
    self->factor_count += size / sizeof *self->factors;
    return 0;
}

static int save(job *job, FILE *to) {
    const factoring *self = job->self;
    if (self->factor_count) fwrite(self->factors, sizeof *self->factors, self->factor_count, to);
    return 0;
}

/* What a result's brackets end with. */
#define SIGNATURE PROGRAM_NAME " " SHOAL_VERSION " %s %s]"

/* Passes over a factor that was not asked for, or that is already listed. */
static void list_factor(job *job, uint128 factor) {
    const factoring *self = job->self;
    const assignment *assignment = &self->assignment;
    const uint128 k = factor / 2 / assignment->exponent;
    const uint128 latest = self->factor_count ? self->factors[self->factor_count - 1] : 0;
    if (factor <= latest || wide_length(factor) > assignment->high_bits || k > assignment->last_k) return;
    char *digits = decimal(factor);
    job_print(job, "M%u has a factor: %s [TF:%d:%d%s:" SIGNATURE, assignment->exponent, digits, assignment->low_bits,
              assignment->high_bits, self->stages.is_complete ? "" : "*", self->choice.arithmetic->name, job->details);
    free(digits);
    remember(job, &factor, sizeof factor);
}

static int accept_factor(job *job, const void *finding, size_t size) {
    (void)size;
    const factoring *self = job->self;
    list_factor(job, *(const uint128 *)finding);
    divisors all;
    if (!small_divisors(self->assignment.exponent, self->factors, self->factor_count, &all)) return 0;
    for (size_t k = 0; k < all.count; k++) list_factor(job, all.list[k]);
    job_end(job);
    return 0;
}

static int finish(job *job) {
    const factoring *self = job->self;
    const assignment *assignment = &self->assignment;
    const char *partly = self->stages.is_complete ? "" : " (partially tested)", *name = self->choice.arithmetic->name;
    const int count = (int)self->factor_count;
    if (count)
        job_print(job, "found %d factor%s for M%u from 2^%2d to 2^%2d%s [" SIGNATURE, count, plural(count),
                  assignment->exponent, assignment->low_bits, assignment->high_bits, partly, name, job->details);
    else
        job_print(job, "no factor for M%u from 2^%d to 2^%d%s [" SIGNATURE, assignment->exponent, assignment->low_bits,
                  assignment->high_bits, partly, name, job->details);
    return 0;
}

static const char *record(job *job, cJSON *result) {
    const factoring *self = job->self;
    cJSON_AddNumberToObject(result, "exponent", self->assignment.exponent);
    cJSON_AddStringToObject(result, "worktype", "TF");
    cJSON_AddStringToObject(result, "status", self->factor_count ? "F" : "NF");
    cJSON_AddNumberToObject(result, "bitlo", self->assignment.low_bits);
    cJSON_AddNumberToObject(result, "bithi", self->assignment.high_bits);
    cJSON_AddBoolToObject(result, "rangecomplete", self->stages.is_complete);
    cJSON *factors = self->factor_count ? allocated(cJSON_AddArrayToObject(result, "factors")) : NULL;
    for (size_t k = 0; k < self->factor_count; k++) {
        char *digits = decimal(self->factors[k]);
        cJSON_AddItemToArray(factors, allocated(cJSON_CreateString(digits)));
        free(digits);
    }
    return self->choice.arithmetic->name;
}

static void destroy(job *job) {
    factoring *self = job->self;
    searcher_free(self->searcher);
    free(self->factors), free(self);
}

static const option OPTIONS[] = {
    {"--k", "A:B", "try only the candidates 2kP+1 with k from A to B, both included", NULL},
    {"--kernel", "NAME", "integers or doubles, as for a second opinion; otherwise the faster is chosen", NULL},
    {0}};

const job_kind tf_job = {
    .command = {.name = "tf",
                .usage = "P LO HI [--k A:B]",
                .summary = "find the factors of 2^P-1 between 2^LO and 2^HI",
                .help = "P is a prime below 2^32, and HI is 95 at most. Composite factors are listed too.\n\n"
                        "  " PROGRAM_NAME " tf 67 1 64\n"
                        "  " PROGRAM_NAME " tf 130000001 74 75\n"
                        "  " PROGRAM_NAME " tf 50804297 67 68 --k 1777e9:1778e9\n",
                .fewest_words = 3,
                .most_words = 3,
                .options = OPTIONS},
    .format = 1,
    .create = create,
    .start = start,
    .self_test = self_test,
    .step = step,
    .accept = accept_factor,
    .save = save,
    .restore = remember,
    .finish = finish,
    .record = record,
    .destroy = destroy};
