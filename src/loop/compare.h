/* SHOAL_CHECK's second half: the device runs on copies of a loop's outputs, and they are compared with the serial
   loop's. A difference shows that iterations depend on each other. */
#ifndef LOOP_COMPARE_H
#define LOOP_COMPARE_H

#include "loop/body.h"
#include "loop/results.h"

typedef struct shadow {
    job_copy copy;
    void *owned[LOOP_CLAUSES];
} shadow;

/* The copy's arrays become host memory. Call shadow_free afterwards, even after a failure. */
int shadow_make(const job *job, shadow **made);
void shadow_free(shadow *shadow);

/* `job` has just run serially, and its memory is still in its views. */
int shadow_compare(const shadow *shadow, const job *job, const body *body, const char *device);

#endif
