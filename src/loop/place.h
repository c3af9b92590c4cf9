/* Decides where a loop runs, and runs it there unless that is its serial copy. */
#ifndef LOOP_PLACE_H
#define LOOP_PLACE_H

#include "loop/hazard.h"

typedef struct placement {
    bool has_serial_copy, checks; /* given */
    hazards hazards;              /* given */
    device *device;
    bool needs_serial_copy; /* nothing has run yet, and the caller must run that */
    bool is_compared;       /* with the serial copy, afterwards */
    bool is_weighed;        /* auto chose by its timings, and should remember this one */
} placement;

/* `original` is the job itself, or the one that it is a copy of. */
int place_and_run(placement *placement, body *body, job *job, const struct job *original);

#endif
