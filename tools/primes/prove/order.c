#include "order.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "count.h"
#include "modulus.h"
#include "number.h"

/* Work is counted in bits times squarings, and the plain path does about 1e9 of those a second on one core. A card
   takes half a second to start. */
static const double brief_work = 2e8, most_work_for_cpu = 4e8;

/* A checkpoint has up to three numbers, and two of them come from the device: 0.3 s at 136 million bits. */
static const double saved_bits_a_second = 5e8;

static const uint64_t most_iterations = 1000000000000;

#define TRANSFORM_OPTIONS                                                                                              \
    {"--length", "WORDS", "the first transform length, such as 7680K, where K is 1024 (default: the shortest)", NULL}, \
    {                                                                                                                  \
        "--path", "NAME", "plain, which runs on every device, or tuned (default: tuned on a GPU)", NULL                \
    }

const option mersenne_options[] = {
    {"--iterations", "N", "stop after N squarings, and print the Res64 so far", NULL}, TRANSFORM_OPTIONS, {0}};
const option llr_options[] = {TRANSFORM_OPTIONS, {0}};

/* For lengths, every other program's K and M are powers of two. */
static int read_length(const char *text, int64_t *length) {
    char *binary = text_format("%s", text);
    for (char *at = binary; (at = strpbrk(at, "KM"));) *at = *at == 'K' ? 'k' : 'm';
    uint64_t value;
    const int status = number_read_u64("--length", binary, 1, INT32_MAX, &value);
    free(binary);
    *length = (int64_t)value;
    return status;
}

static int read_wishes(const arguments *given, wishes *read) {
    const char *length = arguments_value(given, "--length"), *path = arguments_value(given, "--path");
    if (length) TRY(read_length(length, &read->length));
    if (!path) return 0;
    read->path = !strcasecmp(path, "plain") ? PATH_PLAIN : PATH_TUNED;
    if (read->path == PATH_PLAIN || !strcasecmp(path, "tuned")) return 0;
    return fail_usage("--path is `%.60s`, but must be plain or tuned", path);
}

int order_read(method method, const arguments *given, order *read) {
    read->method = method;
    read->iterations = WHOLE_TEST;
    TRY(read_wishes(given, &read->wishes));
    if (method == BY_LLR) return targets_read(given->words[0], &read->targets);

    TRY(targets_read_exponent(given->words[0], &read->targets));
    const char *iterations = arguments_value(given, "--iterations");
    if (!iterations) return number_check_exponent(read->targets.list->n);
    uint64_t count;
    TRY(number_read_u64("--iterations", iterations, 0, most_iterations, &count));
    read->iterations = (int64_t)count;
    return 0;
}

static double work_in(const order *order) {
    double work = 0;
    for (uint64_t k = 0; k < order->targets.count; k++) {
        const double bits = (double)form_of(order->targets.list[k]).n;
        work += bits * (order->iterations == WHOLE_TEST ? bits : (double)order->iterations + 1);
    }
    return work;
}

static bool is_all_on_host(const targets *targets) {
    for (uint64_t k = 0; k < targets->count; k++)
        if (!needs_no_device(targets->list[k])) return false;
    return true;
}

static void name_job(const order *order, job *job) {
    const targets *targets = &order->targets;
    if (targets->path) {
        snprintf(job->title, sizeof job->title, "%" PRIu64 " candidate%s", targets->count, plural(targets->count));
        job->parameters = text_format("%s, CRC %08" PRIx32, job->title, targets_checksum(targets));
        return;
    }
    modulus_name(form_of(targets->list[0]), job->title, sizeof job->title);
    job->parameters = order->iterations == WHOLE_TEST
                          ? text_format("%s", job->title)
                          : text_format("%s, %" PRId64 " iterations", job->title, order->iterations);
}

void order_describe(const order *order, job *job) {
    const targets *targets = &order->targets;
    const double work = work_in(order);
    name_job(order, job);
    job->units = targets->count;
    job->rate_name = "microseconds a squaring";
    job->is_brief = work < brief_work;
    job->needs_fft = !is_all_on_host(targets);
    job->suits_cpu = !job->needs_fft || (work < most_work_for_cpu && order->wishes.path != PATH_TUNED);
    job->is_solitary = targets->count == 1;
    job->is_timed = job->is_solitary && !job->is_brief;
    job->save_seconds = targets->count ? targets->list[0].n / saved_bits_a_second : 0;
}
