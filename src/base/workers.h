/* The pool of threads that runs CPU kernels and stages transfers. */
#ifndef BASE_WORKERS_H
#define BASE_WORKERS_H

#include <stdint.h>

/* How many threads share a job, the caller among them: SHOAL_THREADS, or one a core. */
int workers_count(void);

/* Calls run(context, task) for each task in [0, count), and returns when all have finished. Tasks may run in any
   order and on any thread. While the pool serves another caller, this one runs its tasks by itself. */
void workers_run(int64_t count, void (*run)(void *context, int64_t task), void *context);

#endif
