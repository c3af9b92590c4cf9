#include "stop.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "progress.h"
#include "report.h"

enum { MOST_LEFTOVERS = 2 }; /* a job's journal, and the lock of work's folder */
static const double patience_seconds = 0.8, grace_seconds = 0.1;

static sigset_t watched;
static atomic_int asked;
static pthread_mutex_t deferral = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static const char *leftovers[MOST_LEFTOVERS];

static void *watch(void *unused) {
    (void)unused;
    int signal = SIGTERM;
    sigwait(&watched, &signal);
    stop_for(signal);
    clock_sleep(patience_seconds);
    while (pthread_mutex_trylock(&deferral)) { /* it was kept by the disk, and gets a moment to stop by itself */
        stop_defer();
        stop_allow();
        clock_sleep(grace_seconds);
    }
    for (int k = 0; k < MOST_LEFTOVERS; k++)
        if (leftovers[k]) unlink(leftovers[k]);
    progress_clear();
    stop_now();
}

/* A thread takes the signals, since drivers install handlers of their own. */
int stop_watch(void) {
    struct sigaction hang_up;
    sigaction(SIGHUP, NULL, &hang_up);
    sigemptyset(&watched);
    sigaddset(&watched, SIGINT);
    sigaddset(&watched, SIGTERM);
    if (hang_up.sa_handler != SIG_IGN) sigaddset(&watched, SIGHUP); /* nohup has it ignored */

    sigset_t blocked = watched;
    sigaddset(&blocked, SIGPIPE); /* for these two, the write fails instead */
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    pthread_t thread;
    const int error = pthread_create(&thread, NULL, watch, NULL);
    return error ? fail_thread(error) : pthread_detach(thread);
}

bool stop_is_asked(void) { return asked != 0; }

int stop_for(int signal) {
    asked = signal;
    return STOPPED;
}

void stop_defer(void) { pthread_mutex_lock(&deferral); }
void stop_allow(void) { pthread_mutex_unlock(&deferral); }

void stop_would_remove(const char *path, bool would) {
    stop_defer();
    for (int k = 0; k < MOST_LEFTOVERS; k++) {
        if (leftovers[k] != (would ? NULL : path)) continue;
        leftovers[k] = would ? path : NULL;
        break;
    }
    stop_allow();
}

void stop_now(void) {
    const int number = asked ? asked : SIGTERM; /* else it came to another rank */
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number); /* a container's first process outlives its own signals */
}
