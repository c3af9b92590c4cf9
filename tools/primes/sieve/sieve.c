/* `shoal-primes sieve`, as the frame sees it. scan_device.h has the method. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <zlib.h>

#include "count.h"
#include "kinds.h"
#include "pipeline.h"
#include "request.h"
#include "self_test.h"
#include "survivors.h"

typedef struct sieve {
    request request;
    extent extent;
    pipeline *pipeline;
} sieve;

static void describe(job *job, const request *request) {
    const set *const set = &request->set;
    const region *const bounds = &set->bounds;
    const uLong list_sum = set->list ? crc32_z(0, (const Bytef *)set->list, set->count * sizeof *set->list) : 0;
    snprintf(job->title, sizeof job->title, "primes %" PRIu64 "-%" PRIu64, request->p_first, request->p_last);
    job->parameters =
        text_format("k=%" PRIu64 ":%" PRIu64 " n=%" PRIu64 ":%" PRIu64 " p=%" PRIu64 ":%" PRIu64
                    " forms=%u candidates=%" PRIu64 " list=%08lX factors=%d survivors=%d",
                    bounds->k_first, bounds->k_last, bounds->n_first, bounds->n_last, request->p_first, request->p_last,
                    set->forms, set->count, list_sum, (int)request->printing, set->struck != NULL);
    job->rate_name = "primes a second";
    job->rate_seconds = 1;
}

static int create(job *job, const arguments *given) {
    sieve *const sieve = job->self = allocated(calloc(1, sizeof *sieve));
    const request *const request = &sieve->request;
    TRY(request_read(given, &sieve->request));
    describe(job, request);

    /* 2 divides nothing unless n is 0, yet it would count as the heaviest prime, and spoil the time left. */
    const uint64_t p_first = larger(request->p_first, request->set.bounds.n_first ? 3 : 2);
    sieve->extent = (extent){p_first, request->p_last, request->set.count};
    job->is_brief = !request->set.count || p_first > request->p_last;
    if (job->is_brief) return 0;
    job->units = units_before(&sieve->extent, UINT64_MAX);
    const double first = (double)request->p_first, last = (double)request->p_last;
    job->amount = (double)(request->p_last - request->p_first + 1) / log(first + (last - first) / exp(1));
    return 0;
}

static int start(job *job) {
    sieve *const sieve = job->self;
    if (!job->units) return 0;
    return pipeline_start(&sieve->request.set, sieve->extent, sieve->request.printing != PRINT_ALL, &sieve->pipeline);
}

static int step(job *job) {
    const sieve *const sieve = job->self;
    return pipeline_step(sieve->pipeline, job);
}

static char *put_before(char *at, uint64_t number, const char *suffix) {
    for (size_t left = strlen(suffix); left--;) *--at = suffix[left];
    do *--at = (char)('0' + number % 10);
    while (number /= 10);
    return at;
}

/* Small primes give millions of lines, and printf would take half of the job's time. */
static void print_factor(job *job, uint64_t p, candidate multiple, form sign) {
    char line[80];
    char *const end = line + sizeof line, *at = put_before(end, multiple.n, sign == FORM_PLUS ? "+1\n" : "-1\n");
    at = put_before(put_before(at, multiple.k, "*2^"), p, " | ");
    job_print_line(job, at, (size_t)(end - at));
}

static int accept(job *job, const void *finding, size_t size) {
    sieve *const sieve = job->self;
    set *const set = &sieve->request.set;
    const printing printing = sieve->request.printing;
    const factor *const factors = finding;
    for (const factor *factor = factors; factor < factors + size / sizeof *factors; factor++) {
        const uint64_t index = factor_index(*factor);
        if (printing == PRINT_ALL || (printing == PRINT_FIRST && !set_is_struck(set, index)))
            print_factor(job, factor->p, set_at(set, index), factor_sign(*factor));
        if (set->struck) set_strike(set, index);
    }
    return 0;
}

static int save(job *job, FILE *to) {
    const sieve *const sieve = job->self;
    const set *const set = &sieve->request.set;
    if (set->struck) fwrite(set->struck, 1, set_struck_bytes(set), to);
    return 0;
}

static int restore(job *job, const void *saved, size_t size) {
    sieve *const sieve = job->self;
    const set *const set = &sieve->request.set;
    if (size != set_struck_bytes(set))
        return fail("the checkpoint of %s is for other candidates: remove it", job->title);
    if (set->struck) memcpy(set->struck, saved, set_struck_bytes(set));
    return 0;
}

/* Every candidate is odd but for n = 0, so a file that was sieved from 3 leaves out no prime. */
static int write_output(const request *request) {
    const uint64_t covered = larger(request->sieved_to, 2);
    if (request->p_first - 1 > covered)
        report("%s will say that it was sieved to %" PRIu64 ", but no prime between %" PRIu64 " and %" PRIu64
               " is known to have been tried",
               request->output, request->p_last, covered, request->p_first);
    return survivors_write(&request->set, request->output, request->format,
                           larger(request->sieved_to, request->p_last));
}

/* Standard output holds factors alone, so that other programs can take it as a factor file. */
static int finish(job *job) {
    const sieve *const sieve = job->self;
    const request *const request = &sieve->request;
    if (request->p_first > request->p_last && request->sieved_to)
        report("the input is already sieved to %" PRIu64 ": to try smaller primes again, give --p A:B",
               request->sieved_to);
    if (request->output) TRY(write_output(request));
    if (request->set.struck)
        report("%" PRIu64 " of %" PRIu64 " candidates survive", set_count_survivors(&request->set), request->set.count);
    return 0;
}

static void destroy(job *job) {
    sieve *const sieve = job->self;
    pipeline_free(sieve->pipeline);
    set_free(&sieve->request.set);
    free(sieve);
}

const job_kind sieve_job = {
    .command = {.name = "sieve",
                .usage = "--k A:B --n A:B --p A:B [--form +1|-1|twin] [--input FILE] [--output FILE]",
                .summary = "find the prime factors in a range of many numbers k*2^n+1 or k*2^n-1",
                .help = "Ranges include both ends. k is below 2^64, n is below 2^31, and p goes up to 2^62.\n"
                        "An input may list 2^28 candidates. Ranges may hold 2^34 with --output or --factors.\n"
                        "\n"
                        "  shoal-primes sieve --k 3:9999 --n 1:2000000 --p 42070e9:42071e9\n"
                        "  shoal-primes sieve --k 3:1e7 --n 10000 --p 2:1e9 --form twin --factors none -o twins.npg\n"
                        "  shoal-primes sieve -i twins.npg -o twins.npg --p :1e11\n",
                .options = sieve_options},
    .format = 2,
    .create = create,
    .start = start,
    .self_test = sieve_self_test,
    .step = step,
    .accept = accept,
    .save = save,
    .restore = restore,
    .finish = finish,
    .destroy = destroy,
};
