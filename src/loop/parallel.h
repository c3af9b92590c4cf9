/* Runs a loop as a kernel: on any device but serial. */
#ifndef LOOP_PARALLEL_H
#define LOOP_PARALLEL_H

#include "loop/body.h"

/* `*has_begun` becomes true once the user's memory may have changed, after which no other device can take over. */
int parallel_run(device *device, const body *body, const job *job, bool *has_begun);

#endif
