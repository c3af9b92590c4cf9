/* Threads, memory, time and the environment on POSIX systems. */
#include "base/system.h"

#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void mutex_reset(mutex *lock) { pthread_mutex_init(lock, NULL); }
void mutex_lock(mutex *lock) { pthread_mutex_lock(lock); }
bool mutex_try(mutex *lock) { return pthread_mutex_trylock(lock) == 0; }
void mutex_unlock(mutex *lock) { pthread_mutex_unlock(lock); }
void condition_reset(condition *event) { pthread_cond_init(event, NULL); }
void condition_wait(condition *event, mutex *lock) { pthread_cond_wait(event, lock); }
void condition_wake_all(condition *event) { pthread_cond_broadcast(event); }

bool system_start_thread(void *(*run)(void *), void *context) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) sigdelset(&blocked, faults[k]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread;
    const bool started = pthread_create(&thread, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) pthread_detach(thread);
    return started;
}

void system_on_fork(void (*reset)(void)) { pthread_atfork(NULL, NULL, reset); }
void system_around_fork(void (*before)(void), void (*after)(void)) { pthread_atfork(before, after, after); }

int system_cores(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

uint64_t system_memory(void) { return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE); }

void *system_allocate(size_t bytes) {
    const size_t huge_page = (size_t)2 << 20;
    const bool large = bytes >= 2 * huge_page;
    void *memory;
    if (posix_memalign(&memory, large ? huge_page : 128, bytes)) return NULL;
    if (large) madvise(memory, bytes, MADV_HUGEPAGE); /* fewer page faults and TLB misses; only a hint */
    return memory;
}

void system_release(void *memory) { free(memory); }

double system_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void system_sleep(double seconds) { nanosleep(&(struct timespec){0, (long)(seconds * 1e9)}, NULL); }

const char *system_setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static locale_t plain_locale;
static void make_plain_locale(void) { plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

static locale_t plain(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain_locale);
    return plain_locale;
}

double system_read_double(const char *string, char **end) { return strtod_l(string, end, plain()); }

void *locale_use_plain(void) { return uselocale(plain()); }
void locale_restore(void *before) { uselocale(before); }
