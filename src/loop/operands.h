/* Puts a loop's memory where a device can reach it, and brings back what was written. */
#ifndef LOOP_OPERANDS_H
#define LOOP_OPERANDS_H

#include "loop/job.h"

typedef struct operands {
    void *handles[LOOP_CLAUSES];
    buffer *copies[LOOP_CLAUSES]; /* NULL where the device uses the original */
} operands;

/* Call operands_release afterwards, even after a failure. */
int operands_send(operands *operands, const job *job, device *device);
int operands_fetch(const operands *operands, const job *job);
void operands_release(operands *operands, const job *job);

#endif
