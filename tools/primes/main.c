/* shoal-primes looks for factors of large numbers. docs/primes.md is its manual. */
#include <shoal/kernel.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <gmp.h>

#include "kinds.h"

typedef struct held {
    span span;
    char *bytes;
    size_t size;
    FILE *findings;
    bool done;
    double fraction;
    struct held *next;
} held;
struct run {
    uint64_t next;
    held *first, **last;
    bool ended, exhausted;
    double done;
};

static held *find(job *job, const span *span) {
    held *at = job->run->first;
    while (at->span.first != span->first) at = at->next;
    return at;
}

bool job_take(job *job, uint64_t most, span *taken) {
    struct run *run = job->run;
    if (run->next == job->units) {
        run->exhausted = true;
        return false;
    }
    *taken = (span){run->next, job->units - run->next < most ? job->units - run->next : most, NULL, 0};
    run->next += taken->count;
    held *added = allocated(calloc(1, sizeof *added));
    added->span = *taken;
    added->findings = open_memstream(&added->bytes, &added->size);
    *run->last = added;
    run->last = &added->next;
    return true;
}

void job_found(job *job, const span *span, const void *finding, size_t size) {
    const size_t header[2] = {size, 0};
    FILE *to = find(job, span)->findings;
    fwrite(header, 1, sizeof header, to);
    fwrite(finding, 1, size, to);
    for (; size % 16; size++) fputc(0, to);
}

void job_advance(job *job, const span *span, double fraction) {
    held *at = find(job, span);
    job->run->done += (fraction - at->fraction) * (double)span->count;
    at->fraction = fraction;
}

void job_done(job *job, const span *span) {
    job_advance(job, span, 1);
    find(job, span)->done = true;
}
void job_end(job *job) { job->run->ended = true; }

void job_print(job *job, const char *format, ...) {
    (void)job;
    va_list values;
    va_start(values, format);
    gmp_vprintf(format, values);
    putchar('\n');
    va_end(values);
}

void job_append(job *job, const char *format, ...) {
    FILE *to = allocated(fopen(job->append_to, "a"));
    va_list values;
    va_start(values, format);
    gmp_vfprintf(to, format, values);
    fputc('\n', to);
    va_end(values);
    fclose(to);
}

int fail_self_test(const job *job, const char *format, ...) {
    char text[400];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return fail("the self-test failed on %s: %s", job->device, text);
}

static int work(const job_kind *kind, job *job) {
    struct run *run = job->run;
    const double start = clock_seconds();
    double shown = start;
    while (!run->ended && (!run->exhausted || run->first)) {
        TRY(kind->step(job));
        while (run->first && run->first->done && !run->ended) {
            held *done = run->first;
            fclose(done->findings);
            for (size_t at = 0, size; at < done->size; at += 16 + (size + 15) / 16 * 16) {
                memcpy(&size, done->bytes + at, sizeof size);
                TRY(kind->accept(job, done->bytes + at + 16, size));
            }
            if (!(run->first = done->next)) run->last = &run->first;
            free(done->bytes);
            free(done);
        }
        if (clock_seconds() - shown < 1) continue;
        shown = clock_seconds();
        const double part = run->done / (double)job->units;
        report("%s: %.1f%%, %.6g %s", job->title, 100 * part, part * job->amount * job->rate_seconds / (shown - start),
               job->rate_name);
    }
    return kind->finish ? kind->finish(job) : 0;
}

static int run_job(const job_kind *kind, const arguments *given, job *job) {
    TRY(kind->create(job, given));
    const char *device = arguments_value(given, "--device");
    if (device && shoal_use(device)) return fail_library();
    shoal_array *probe = shoal_from(&job->amount, 1);
    if (!probe) return fail_library();
    job->device = job->details = shoal_device_of(probe);
    shoal_free(probe);
    if (shoal_use(job->device)) return fail_library();
    job->has_groups = !shoal_kernel_limits(NULL, NULL, NULL);
    if (kind->start) TRY(kind->start(job));
    if (!job->is_brief) TRY(kind->self_test(job));
    return work(kind, job);
}

int main(int count, char **texts) {
    const job_kind *kind;
    for (int k = 0; count > 1 && (kind = kind_at(k)); k++) {
        if (strcmp(kind->command.name, texts[1]) != 0) continue;
        arguments given;
        TRY(arguments_parse(&kind->command, count - 2, texts + 2, &given));
        struct run run = {.last = &run.first};
        job job = {.run = &run};
        const int status = run_job(kind, &given, &job);
        kind->destroy(&job);
        free(job.parameters);
        return status;
    }
    return fail_usage("name a command");
}
