#include "flat/handle.h"

#include <stdlib.h>
#include <time.h>

enum { BUCKETS = 4096 };

typedef struct entry {
    long long handle;
    shoal_array *array;
    struct entry *next;
} entry;

static mutex lock = MUTEX_INITIAL;
static condition claim_ended = CONDITION_INITIAL;
static entry *buckets[BUCKETS];
static claim *latest_claim;

static void take_lock(void) { mutex_lock(&lock); }
static void drop_lock(void) { mutex_unlock(&lock); }

static void forget_claims(void) {
    condition_reset(&claim_ended);
    latest_claim = NULL;
}

/* An odd stride visits 2^52 numbers before any comes again, and scatters them, so that a slip of the caller's does not
   name another array. The start differs between runs, so neither does a handle that was saved. All lie below 2^53,
   and so survive a host that keeps its numbers as doubles. */
static long long next_handle(void) {
    static const uint64_t FIRST = (uint64_t)1 << 52, STRIDE = 0x9E3779B97F4A7;
    static uint64_t latest;
    if (!latest) {
        const double moment[] = {(double)time(NULL), system_time()};
        latest = hash_bytes(moment, sizeof moment);
        system_around_fork(take_lock, drop_lock);
        system_on_fork(forget_claims);
    }
    latest = FIRST + (latest + STRIDE) % FIRST;
    return (long long)latest;
}

/* The link that leads to a handle's entry, or that would. */
static entry **find(long long handle) {
    entry **link = &buckets[(unsigned long long)handle % BUCKETS];
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    return link;
}

static int fail_to_find(const char *name, long long handle) {
    if (!handle)
        return fail(SHOAL_ERROR_ARGUMENT, "the handle of `%s` is 0: check the status of the call that was to make it",
                    name);
    return fail(
        SHOAL_ERROR_ARGUMENT,
        "the handle of `%s`, %lld, is no array's: it has been freed, or is not the 64-bit number that shoal gave", name,
        handle);
}

int handles_make(shoal_array *const *arrays, int count, long long *handles) {
    entry *made = NULL;
    int ready = 0;
    for (entry *own; ready < count && (own = malloc(sizeof *own)); ready++) {
        *own = (entry){.array = arrays[ready], .next = made};
        made = own;
    }
    take_lock();
    for (int k = count - 1; made; k--) {
        entry *own = made;
        made = own->next;
        own->next = NULL;
        if (ready < count) {
            free(own);
        } else {
            handles[k] = own->handle = next_handle();
            *find(own->handle) = own;
        }
    }
    drop_lock();
    if (ready == count) return 0;
    for (int k = 0; k < count; k++) shoal_free(arrays[k]);
    return fail_host_memory();
}

static bool conflict(const claim *a, const claim *b) {
    for (const use *first = a->uses; first < a->uses + a->count; first++)
        for (const use *second = b->uses; second < b->uses + b->count; second++)
            if (first->array == second->array && (first->writes || second->writes)) return true;
    return false;
}

static bool must_wait(const claim *own) {
    for (const claim *other = own->earlier; other; other = other->earlier)
        if (conflict(own, other)) return true;
    return false;
}

/* These two need the lock. */
static void take_turn(claim *own) {
    own->earlier = latest_claim;
    latest_claim = own;
    while (must_wait(own)) condition_wait(&claim_ended, &lock);
}

static void end_turn(claim *own) {
    claim **link = &latest_claim;
    while (*link != own) link = &(*link)->earlier;
    *link = own->earlier;
    condition_wake_all(&claim_ended);
}

int claim_start(claim *own, use *uses, int count) {
    *own = (claim){.uses = uses, .count = count};
    int status = 0;
    take_lock();
    for (int k = 0; k < count && !status; k++) {
        const entry *found = *find(uses[k].handle);
        if (found)
            uses[k].array = found->array;
        else
            status = fail_to_find(uses[k].name, uses[k].handle);
    }
    if (!status) take_turn(own);
    drop_lock();
    return status;
}

void claim_finish(claim *own) {
    take_lock();
    end_turn(own);
    drop_lock();
}

/* Frees a chain of entries that have left the table, so that no new claim can reach them. */
static void retire(entry *chain) {
    for (entry *next; chain; chain = next) {
        next = chain->next;
        claim last = {.uses = &(use){.writes = true, .array = chain->array}, .count = 1};
        take_lock();
        take_turn(&last);
        end_turn(&last);
        drop_lock();
        shoal_free(chain->array);
        free(chain);
    }
}

static entry *move_to_chain(entry **link, entry *chain) {
    entry *moved = *link;
    *link = moved->next;
    moved->next = chain;
    return moved;
}

int handle_free(long long handle) {
    take_lock();
    entry **link = find(handle), *chain = *link ? move_to_chain(link, NULL) : NULL;
    drop_lock();
    if (!chain) return fail_to_find("array", handle);
    retire(chain);
    return 0;
}

void handle_free_all(void) {
    entry *chain = NULL;
    take_lock();
    for (entry **link = buckets; link < buckets + BUCKETS; link++)
        while (*link) chain = move_to_chain(link, chain);
    drop_lock();
    retire(chain);
}
