/* shoal-primes with one job, `count`, which does no arithmetic and uses all that the frame offers. Like a real job, it
   holds two spans at once, saves them half done, and gives lines that differ from run to run. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kinds.h"
#include "number.h"

enum { HELD = 2 };

typedef struct counter {
    uint64_t span_units, pause, ballast, end;
    struct {
        span span;
        uint64_t done;
    } held[HELD];
    int turn;
    struct {
        uint64_t seed, sum;
    } kept;
} counter;

static int read_option(const arguments *given, const char *name, uint64_t usual, uint64_t *value) {
    const char *text = arguments_value(given, name);
    *value = usual;
    return text ? number_read_u64(name, text, 0, UINT64_MAX, value) : 0;
}

static int show_number(const char *text, bool is_range) {
    mpz_t first, last;
    mpz_inits(first, last, NULL);
    const int status =
        is_range ? number_read_range("--range", text, 4096, first, last) : number_read("--number", text, 4096, first);
    if (!status) gmp_printf(is_range ? "%Zd %Zd\n" : "%Zd\n", first, last);
    fflush(stdout);
    mpz_clears(first, last, NULL);
    return status;
}

static int create(job *job, const arguments *given) {
    counter *self = job->self = allocated(calloc(1, sizeof *self));
    if (arguments_value(given, "--number")) TRY(show_number(arguments_value(given, "--number"), false));
    if (arguments_value(given, "--range")) TRY(show_number(arguments_value(given, "--range"), true));
    TRY(number_read_u64("UNITS", given->words[0], 0, UINT64_MAX, &job->units));
    TRY(read_option(given, "--span", 3, &self->span_units));
    TRY(read_option(given, "--pause", 0, &self->pause));
    TRY(read_option(given, "--ballast", 0, &self->ballast));
    TRY(read_option(given, "--end", UINT64_MAX, &self->end));
    self->kept.seed = (uint64_t)getpid();
    snprintf(job->title, sizeof job->title, "%lu units", job->units);
    job->parameters = text_format("%s end=%lu", job->title, self->end);
    job->amount = (double)job->units;
    job->rate_name = "units a second";
    job->rate_seconds = 1;
    job->append_to = arguments_value(given, "--save");
    return 0;
}

static int self_test(job *job) { return getenv("FAULTY") ? fail_self_test(job, "it cannot count") : 0; }

static char ballast_at(uint64_t place, uint64_t done) { return (char)(place * 131 + done); }

static int resume_span(const span *span, uint64_t *done) {
    const char *ballast = (const char *)span->state + sizeof *done;
    memcpy(done, span->state, sizeof *done);
    for (size_t at = 0; at < span->state_size - sizeof *done; at++)
        if (ballast[at] != ballast_at(at, *done)) return fail("the span's state has changed");
    return 0;
}

/* A finding is a unit, the seed and the process that did it. */
static int step(job *job) {
    counter *self = job->self;
    self->turn = (self->turn + 1) % HELD;
    span *span = &self->held[self->turn].span;
    uint64_t *done = &self->held[self->turn].done;
    if (*done == span->count) {
        if (!job_take(job, self->span_units, span)) return 0;
        *done = 0;
        if (span->state) TRY(resume_span(span, done));
    }
    if (self->pause) clock_sleep(1e-3 * (double)self->pause);
    const uint64_t finding[] = {span->first + (*done)++, self->kept.seed, (uint64_t)getpid()};
    job_found(job, span, finding, sizeof finding);
    job_advance(job, span, (double)*done / (double)span->count);
    if (*done == span->count) job_done(job, span);
    return 0;
}

/* Without ballast, a span is started afresh. */
static int save_span(job *job, const span *span, FILE *to) {
    const counter *self = job->self;
    const bool is_first = self->held[0].span.first == span->first && self->held[0].done < self->held[0].span.count;
    const uint64_t done = self->held[!is_first].done;
    if (self->ballast) fwrite(&done, sizeof done, 1, to);
    for (uint64_t at = 0; at < self->ballast; at++) putc_unlocked(ballast_at(at, done), to);
    return 0;
}

static int accept(job *job, const void *bytes, size_t size) {
    (void)size;
    counter *self = job->self;
    const uint64_t *finding = bytes;
    if (finding[1] != self->kept.seed) return fail("unit %lu was done with another seed", finding[0]);
    self->kept.sum += finding[0];
    job_print(job, "unit %lu by %lu", finding[0], finding[2]);
    job_append(job, "saved %lu by %d", finding[0], getpid());
    if (finding[0] == self->end) job_end(job);
    return 0;
}

static int save(job *job, FILE *to) {
    const counter *self = job->self;
    fwrite(&self->kept, sizeof self->kept, 1, to);
    return 0;
}

static int restore(job *job, const void *saved, size_t size) {
    memcpy(&((counter *)job->self)->kept, saved, size);
    return 0;
}

static int finish(job *job) {
    job_print(job, "sum %lu by %d", ((const counter *)job->self)->kept.sum, getpid());
    return 0;
}

static void destroy(job *job) { free(job->self); }

static const option options[] = {{"--span", "UNITS", "how many to take at once", NULL},
                                 {"--pause", "MILLISECONDS", "how long a unit takes", NULL},
                                 {"--ballast", "BYTES", "the size of a span's state", NULL},
                                 {"--end", "UNIT", "end the job at this one", NULL},
                                 {"--save", "FILE", "append a line for each unit", NULL},
                                 {"--number", "TEXT", "first print its value", NULL},
                                 {"--range", "TEXT", "first print its ends", NULL},
                                 {0}};

const job_kind *kind_at(int index) {
    static const job_kind counting = {.command = {"count", "UNITS", "count", "For tests.", 1, 1, options},
                                      .format = 1,
                                      .create = create,
                                      .self_test = self_test,
                                      .step = step,
                                      .save_span = save_span,
                                      .accept = accept,
                                      .save = save,
                                      .restore = restore,
                                      .finish = finish,
                                      .destroy = destroy};
    return index ? NULL : &counting;
}
