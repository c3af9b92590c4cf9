#include "supply.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include <primesieve.h>

#include "report.h"
#include "tuning.h"

struct supply {
    uint64_t first, last, count;
    uint32_t *offsets;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_ready;
    atomic_int owners; /* the thread and the caller: whichever lets go last frees it */
};

void supply_end(supply *supply) {
    if (!supply || atomic_fetch_sub(&supply->owners, 1) > 1) return;
    pthread_mutex_destroy(&supply->lock);
    pthread_cond_destroy(&supply->changed);
    free(supply->offsets);
    free(supply);
}

static void find_primes(supply *supply) {
    const uint64_t first = supply->first, last = supply->last;
    uint64_t count = 0, capacity = 0;
    uint32_t *offsets = NULL;
    primesieve_iterator primes;
    primesieve_init(&primes);
    primesieve_jump_to(&primes, first, last);
    for (uint64_t p; (p = primesieve_next_prime(&primes)) <= last;) {
        if (count == capacity) {
            capacity += 64 + (uint64_t)((double)(last - p) / log((double)p));
            offsets = allocated(realloc(offsets, capacity * sizeof *offsets));
        }
        offsets[count++] = (uint32_t)(p - first);
    }
    if (primes.is_error) allocated(NULL); /* it fails only for lack of memory, and must not pass for the range's end */
    primesieve_free_iterator(&primes);
    supply->offsets = offsets;
    supply->count = count;
}

static void *run(void *argument) {
    supply *const supply = argument;
    find_primes(supply);
    pthread_mutex_lock(&supply->lock);
    supply->is_ready = true;
    pthread_cond_signal(&supply->changed);
    pthread_mutex_unlock(&supply->lock);
    supply_end(supply);
    return NULL;
}

supply *supply_start(uint64_t first, uint64_t last) {
    supply *const supply = allocated(malloc(sizeof *supply));
    *supply = (struct supply){.first = first, .last = last, .owners = 2};
    pthread_mutex_init(&supply->lock, NULL);
    pthread_cond_init(&supply->changed, NULL);
    pthread_t thread;
    if (!pthread_create(&thread, NULL, run, supply)) {
        pthread_detach(thread);
        return supply;
    }
    find_primes(supply);
    supply->is_ready = true;
    supply->owners = 1;
    return supply;
}

bool supply_get(supply *supply, bool may_wait, const uint32_t **offsets, uint64_t *count) {
    enum { SECOND = 1000000000 };
    struct timespec until;
    timespec_get(&until, TIME_UTC);
    until.tv_nsec += SECOND / 10;
    until.tv_sec += until.tv_nsec / SECOND;
    until.tv_nsec %= SECOND;
    pthread_mutex_lock(&supply->lock);
    if (may_wait && !supply->is_ready) pthread_cond_timedwait(&supply->changed, &supply->lock, &until);
    const bool is_ready = supply->is_ready;
    pthread_mutex_unlock(&supply->lock);
    if (!is_ready) return false;
    *offsets = supply->offsets;
    *count = supply->count;
    return true;
}

double supply_seconds(uint64_t first, double numbers) {
    return START_SECONDS * sqrt((double)first) + NUMBER_SECONDS * numbers;
}
