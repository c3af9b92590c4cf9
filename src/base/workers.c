#include "base/workers.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/integer.h"
#include "base/system.h"

enum { MAX_THREADS = 256 };

/* Waking a sleeping thread takes tens of microseconds, so a thread watches for this long before it sleeps. */
static const double SPIN_SECONDS = 200e-6;

/* Each thread starts on its own share, which keeps a repeated job's data in that core's cache, then helps others. */
typedef struct share {
    _Alignas(64) atomic_llong next;
    int64_t end;
} share;

static struct {
    mutex owner, sleep;
    condition changed;
    atomic_int wanted, sleepers, inside;
    atomic_llong open_job; /* the job that threads may join, or 0 */
    long long jobs;
    int started, threads;
    void (*run)(void *, int64_t);
    void *context;
    share shares[MAX_THREADS];
} pool = {.owner = MUTEX_INITIAL, .sleep = MUTEX_INITIAL, .changed = CONDITION_INITIAL};

int workers_count(void) {
    if (!pool.wanted) {
        const char *setting = system_setting("SHOAL_THREADS");
        const long chosen = setting ? strtol(setting, NULL, 10) : 0;
        pool.wanted = (int)clamp(chosen > 0 ? chosen : system_cores(), 1, MAX_THREADS);
    }
    return pool.wanted;
}

static bool has_new_job(long long seen) {
    const long long job = pool.open_job;
    return job && job != seen;
}

static bool all_have_left(long long unused) {
    (void)unused;
    return pool.inside == 0;
}

static void wait_until(bool (*ready)(long long), long long argument) {
    const double deadline = system_time() + SPIN_SECONDS;
    while (system_time() < deadline)
        if (ready(argument)) return;
    mutex_lock(&pool.sleep);
    pool.sleepers++;
    while (!ready(argument)) condition_wait(&pool.changed, &pool.sleep);
    pool.sleepers--;
    mutex_unlock(&pool.sleep);
}

static void wake_sleepers(void) {
    if (!pool.sleepers) return;
    mutex_lock(&pool.sleep);
    condition_wake_all(&pool.changed);
    mutex_unlock(&pool.sleep);
}

static void take_tasks(int thread) {
    for (int k = 0; k < pool.threads; k++) {
        share *from = &pool.shares[(thread + k) % pool.threads];
        for (int64_t task; from->next < from->end && (task = from->next++) < from->end;) pool.run(pool.context, task);
    }
}

static void *serve(void *own_share) {
    for (long long seen = 0;;) {
        wait_until(has_new_job, seen);
        pool.inside++; /* before looking at the job, so that its owner cannot leave and replace it meanwhile */
        const long long job = pool.open_job;
        if (job) {
            seen = job;
            take_tasks((int)((share *)own_share - pool.shares));
        }
        if (--pool.inside == 0 && !pool.open_job) wake_sleepers();
    }
    return NULL;
}

static void forget_threads(void) {
    mutex_reset(&pool.owner);
    mutex_reset(&pool.sleep);
    condition_reset(&pool.changed);
    pool.open_job = 0;
    pool.sleepers = 0;
    pool.inside = 0;
    pool.started = 0;
}

void workers_run(int64_t count, void (*run)(void *context, int64_t task), void *context) {
    if (count < 2 || workers_count() < 2 || !mutex_try(&pool.owner)) {
        for (int64_t task = 0; task < count; task++) run(context, task);
        return;
    }
    if (!pool.jobs) system_on_fork(forget_threads);
    while (pool.started + 1 < workers_count() && system_start_thread(serve, &pool.shares[pool.started + 1]))
        pool.started++;

    pool.run = run;
    pool.context = context;
    pool.threads = pool.started + 1;
    const int64_t each = divide_up(count, pool.threads);
    for (int k = 0; k < pool.threads; k++) {
        pool.shares[k].next = smaller(k * each, count);
        pool.shares[k].end = smaller((k + 1) * each, count);
    }
    pool.open_job = ++pool.jobs;
    wake_sleepers();
    take_tasks(0);
    pool.open_job = 0;
    wait_until(all_have_left, 0);
    mutex_unlock(&pool.owner);
}
