#include "pipeline.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include <shoal/big.h>

#include "count.h"
#include "supply.h"
#include "tuning.h"

/* A span that is taken. Its sliced portions come first, and then the primes of its supply. */
typedef struct task {
    span span;
    uint64_t next_portion, sliced_end;
    supply *supply;       /* or NULL */
    shoal_array *offsets; /* the supply's, once they are on the device */
    uint64_t base, primes_done;
} task;

/* A batch that has been scanned. */
typedef struct haul {
    span span; /* of no units if there is no batch */
    bool ends_span;
    slice slice;
    hits hits;
    supply *spent; /* or NULL. Freeing its megabytes is left to the helper thread */
} haul;

struct pipeline {
    const set *set;
    extent extent;
    bool skips_struck;
    cover covers[COVER_KINDS];
    scanner scanner;
    double speed; /* the device's steps a second */

    task tasks[MOST_SPANS]; /* a ring */
    uint64_t taken, scanned, most_ahead;
    uint64_t frontier;  /* the last portion taken: later ones are no more work */
    uint64_t last_span; /* its count of portions */

    /* The helper thread's own, while it runs. */
    task *upcoming; /* or NULL */
    haul waiting;
    factors factors;
    int verdict;
};

int pipeline_start(const set *set, extent extent, bool skips_struck, pipeline **made) {
    pipeline *const pipeline = *made = allocated(malloc(sizeof *pipeline));
    *pipeline = (struct pipeline){.set = set,
                                  .extent = extent,
                                  .skips_struck = skips_struck,
                                  .speed = FIRST_SPEED,
                                  .most_ahead = count_within((double)sysconf(_SC_NPROCESSORS_ONLN) + 1, MOST_SPANS)};
    return covers_make(set, pipeline->covers);
}

void pipeline_free(pipeline *pipeline) {
    if (!pipeline) return;
    for (uint64_t at = pipeline->scanned; at < pipeline->taken; at++) {
        supply_end(pipeline->tasks[at % MOST_SPANS].supply);
        shoal_free(pipeline->tasks[at % MOST_SPANS].offsets);
    }
    covers_free(pipeline->covers);
    scanner_free(&pipeline->scanner);
    supply_end(pipeline->waiting.spent);
    free(pipeline->waiting.hits.list);
    free(pipeline->factors.list);
    free(pipeline);
}

/* The portions for the next span, and how many spans to hold so that their primes are ready in time. A span's factors
   wait in memory until it is done; and it must be long enough to repay the start of its supply. Spans grow by steps, so
   that the device has short ones to scan while the first long ones are made. */
static uint64_t plan_span(const pipeline *pipeline, uint64_t *ahead) {
    const uint64_t p = portion_at(&pipeline->extent, pipeline->frontier).p;
    const double gap = log((double)p + 1), factors = (double)pipeline->set->count / (double)p / gap;
    const double scanning = cover_seconds(cover_choose(pipeline->covers, p, pipeline->speed), p, pipeline->speed) / gap;
    const double seconds = fmax(BATCH_SECONDS, 4 * supply_seconds(p, 0));
    const double numbers = fmin(seconds / fmax(scanning, NUMBER_SECONDS), ldexp(1, FACTORS_SHIFT) / factors);
    const double grown = fmax(SPAN_GROWTH * (double)pipeline->last_span, sqrt((double)p) + SHORT_SPAN);
    const uint64_t count = count_within(fmin(numbers, grown), WIDEST_SPAN);
    *ahead =
        count_within(2.5 + 2 * supply_seconds(p, (double)count) / (scanning * (double)count), pipeline->most_ahead);
    return count;
}

static task task_of(const extent *extent, span span, uint64_t *frontier) {
    const uint64_t first = portions_before(extent, span.first), end = portions_before(extent, span.first + span.count);
    task task = {
        .span = span, .next_portion = first, .sliced_end = larger(first, smaller(portions_sliced(extent), end))};
    *frontier = end - 1;
    if (task.sliced_end == end) return task;
    task.base = portion_at(extent, task.sliced_end).p;
    task.supply = supply_start(task.base, portion_at(extent, end - 1).p);
    return task;
}

static void take_spans(pipeline *pipeline, job *job) {
    const extent *const extent = &pipeline->extent;
    for (;;) {
        uint64_t ahead;
        span span;
        const uint64_t from = pipeline->frontier, count = plan_span(pipeline, &ahead);
        const uint64_t most = units_before(extent, from + count) - units_before(extent, from);
        if (pipeline->taken - pipeline->scanned >= ahead || !job_take(job, most, &span)) return;
        pipeline->tasks[pipeline->taken++ % MOST_SPANS] = task_of(extent, span, &pipeline->frontier);
        pipeline->last_span = count;
    }
}

static int scan_slice(pipeline *pipeline, task *task, haul *haul) {
    const portion portion = portion_at(&pipeline->extent, task->next_portion);
    const bool is_prime = shoal_u64_is_prime(portion.p);
    task->next_portion += is_prime ? 1 : portion.slices_left;
    haul->slice = portion.slice;
    if (portion.p == 2) haul->hits = hits_of_two();
    if (portion.p == 2 || !is_prime) return 0;
    const set *const set = pipeline->set;
    const batch batch = {.p = portion.p,
                         .n_first = with_odd_k(set_at(set, portion.slice.first)).n,
                         .n_last = with_odd_k(set_at(set, portion.slice.end - 1)).n};
    return scan(&pipeline->scanner, cover_choose(pipeline->covers, portion.p, pipeline->speed), set->signs, batch,
                &haul->hits);
}

/* The primes that are left go in equal batches, so that the last does not leave the device half empty. */
static uint64_t batch_size(const pipeline *pipeline, const cover *cover, uint64_t p, uint64_t left) {
    const double most =
        fmin(BATCH_SECONDS / cover_seconds(cover, p, pipeline->speed), ldexp(1, FACTORS_SHIFT) / cover_hits(cover, p));
    return divide_up(left, count_within((double)left / most + 0.8, left));
}

static int scan_primes(pipeline *pipeline, task *task, haul *haul) {
    const uint32_t *offsets;
    uint64_t count;
    if (!supply_get(task->supply, true, &offsets, &count)) return 0;
    haul->ends_span = !count;
    if (!count) return 0;
    if (!task->offsets) task->offsets = shoal_from(offsets, count);
    if (!task->offsets) return fail_library();

    const set *const set = pipeline->set;
    const uint64_t p = task->base + offsets[task->primes_done];
    const cover *const cover = cover_choose(pipeline->covers, p, pipeline->speed);
    const batch batch = {.p = p,
                         .n_first = set->bounds.n_first,
                         .n_last = set->bounds.n_last,
                         .offsets = task->offsets,
                         .base = task->base,
                         .start = task->primes_done,
                         .count = batch_size(pipeline, cover, p, count - task->primes_done)};
    const double start = clock_seconds();
    TRY(scan(&pipeline->scanner, cover, set->signs, batch, &haul->hits));
    const double seconds = clock_seconds() - start, speed = cover_steps(cover, p) * (double)batch.count / seconds;

    /* A short batch is mostly overhead, and shows only that the device is at least so fast. */
    if (speed > pipeline->speed || seconds > BATCH_SECONDS / 2) pipeline->speed = speed;
    task->primes_done += batch.count;
    haul->slice = (slice){0, set->count};
    haul->ends_span = task->primes_done == count;
    return 0;
}

static int scan_next(pipeline *pipeline, haul *haul) {
    if (pipeline->scanned == pipeline->taken) return 0;
    task *const task = &pipeline->tasks[pipeline->scanned % MOST_SPANS];
    haul->span = task->span;
    if (task->next_portion < task->sliced_end)
        TRY(scan_slice(pipeline, task, haul));
    else if (task->supply)
        TRY(scan_primes(pipeline, task, haul));
    if (!task->supply) haul->ends_span = task->next_portion >= task->sliced_end;
    if (haul->ends_span) {
        haul->spent = task->supply;
        shoal_free(task->offsets);
        pipeline->scanned++;
    }
    return 0;
}

/* A failure here is met again, and reported, when the task's turn comes. */
static void send_ahead(task *task) {
    const uint32_t *offsets;
    uint64_t count;
    if (task && task->supply && !task->offsets && supply_get(task->supply, false, &offsets, &count) && count)
        task->offsets = shoal_from(offsets, count);
}

static void *help(void *argument) {
    pipeline *const pipeline = argument;
    send_ahead(pipeline->upcoming);
    haul *const haul = &pipeline->waiting;
    supply_end(haul->spent);
    pipeline->factors.count = 0;
    pipeline->verdict =
        factors_from_hits(pipeline->set, haul->slice, pipeline->skips_struck, &haul->hits, &pipeline->factors);
    return NULL;
}

int pipeline_step(pipeline *pipeline, job *job) {
    take_spans(pipeline, job);
    const uint64_t second = pipeline->scanned + 1;
    pipeline->upcoming = second < pipeline->taken ? &pipeline->tasks[second % MOST_SPANS] : NULL;
    pthread_t helper;
    const bool overlaps =
        (pipeline->waiting.hits.count || pipeline->waiting.spent) && !pthread_create(&helper, NULL, help, pipeline);
    haul next = {0};
    const int status = scan_next(pipeline, &next);
    if (overlaps)
        pthread_join(helper, NULL);
    else
        help(pipeline);

    const haul verified = pipeline->waiting;
    const factors *const factors = &pipeline->factors;
    free(verified.hits.list);
    pipeline->waiting = next;
    if (status || pipeline->verdict) return status ? status : pipeline->verdict;
    if (factors->count) job_found(job, &verified.span, factors->list, factors->count * sizeof *factors->list);
    if (verified.ends_span) job_done(job, &verified.span);
    return 0;
}
