/* Launches that are kept, with their arguments, to be queued again and again. */
#ifndef DEVICE_SEQUENCE_H
#define DEVICE_SEQUENCE_H

#include "device/launch.h"

/* One allocation holds a step and all that it points to, but for its kernel and the next step. */
typedef struct step {
    struct step *next;
    const kernel *kernel;
    const char *job;
    int64_t groups;
    int group_size, count;
    void **values;
    uint32_t *sizes;
} step;

/* It starts as zeros, and is for one thread at a time. */
typedef struct sequence {
    device *device;
    step *first, *last;
    int count;
    void *single, *batch; /* graphs of one run and of several, made when first needed */
} sequence;

/* Copies a launch on the sequence's device, which kernel_launch would not have to split. */
int sequence_add(sequence *sequence, const kernel *kernel, const launch *launch, const char *job);

/* Queues all the steps in order, `times` times over. */
int sequence_run(sequence *sequence, int64_t times);

/* Its queued runs still complete. */
void sequence_free(sequence *sequence);

#endif
