#include "flat/deputy.h"

#include <fenv.h>
#include <stdlib.h>

#include "base/system.h"

typedef struct deputy {
    mutex lock;
    condition changed;
    int (*work)(void *); /* NULL while it has none */
    void *request;
    int status;
    struct deputy *next_idle;
} deputy;

static mutex idle_lock = MUTEX_INITIAL;
static deputy *idle;

static void *serve(void *context) {
    deputy *own = context;
    fesetenv(FE_DFL_ENV);
    mutex_lock(&own->lock);
    for (;;) {
        while (!own->work) condition_wait(&own->changed, &own->lock);
        own->status = status_publish(own->work(own->request));
        own->work = NULL;
        condition_wake_all(&own->changed);
    }
    return NULL;
}

static void forget_threads(void) {
    mutex_reset(&idle_lock);
    idle = NULL;
}

static int hire(deputy **found) {
    static bool watches_forks;
    mutex_lock(&idle_lock);
    if (!watches_forks) system_on_fork(forget_threads);
    watches_forks = true;
    *found = idle;
    if (idle) idle = idle->next_idle;
    mutex_unlock(&idle_lock);
    if (*found) return 0;

    deputy *made = calloc(1, sizeof *made);
    if (!made) return fail_host_memory();
    mutex_reset(&made->lock);
    condition_reset(&made->changed);
    if (!system_start_thread(serve, made)) {
        free(made);
        return fail(SHOAL_ERROR_MEMORY, "the host cannot start another thread: make fewer calls at once");
    }
    *found = made;
    return 0;
}

int deputy_run(int (*work)(void *request), void *request) {
    deputy *own;
    const int code = hire(&own);
    if (code) return status_publish(code);

    mutex_lock(&own->lock);
    own->work = work;
    own->request = request;
    condition_wake_all(&own->changed);
    while (own->work) condition_wait(&own->changed, &own->lock);
    const int status = own->status;
    mutex_unlock(&own->lock);

    mutex_lock(&idle_lock);
    own->next_idle = idle;
    idle = own;
    mutex_unlock(&idle_lock);
    return status;
}
