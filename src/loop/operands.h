/* Puts a loop's memory where a device can reach it, and brings back what was written. */
#ifndef LOOP_OPERANDS_H
#define LOOP_OPERANDS_H

#include "device/transfer.h"
#include "loop/body.h"

typedef struct operands {
    void *handles[LOOP_CLAUSES];
    int64_t origins[LOOP_CLAUSES]; /* the element at the start of a window's buffer */
    buffer *copies[LOOP_CLAUSES];  /* NULL where the device uses the original */
} operands;

/* Sends all but the clauses that have a bit in `windows`. In a trial, what the loop writes is copied even on the host.
   Call operands_release afterwards, even after a failure. */
int operands_send(operands *operands, const job *job, const body *body, device *device, uint64_t windows,
                  bool is_trial);
int operands_fetch(const operands *operands, const job *job, uint64_t windows);
void operands_release(operands *operands, const job *job);

/* The clauses of host memory of which a slice of the outer range needs only a window. */
uint64_t operands_windows(const job *job, const body *body);

/* The bytes that `rows` of the outer range need of them. */
uint64_t operands_window_bytes(const job *job, const body *body, uint64_t windows, int64_t rows);

typedef struct transfers {
    transfer list[2 * LOOP_CLAUSES];
    int count;
} transfers;

/* These list the copies that fetch one slice's windows, and that send another's. A set keeps its buffers for later
   slices, which must be no longer than the first. */
void operands_list_fetches(const operands *operands, const job *slice, uint64_t windows, transfers *copies);
int operands_list_sends(operands *operands, const job *slice, const body *body, device *device, uint64_t windows,
                        transfers *copies);

#endif
