/* `auto` for a loop over host memory: the place where it should finish first. No loop mixes devices. */
#ifndef LOOP_CHOOSE_H
#define LOOP_CHOOSE_H

#include "loop/body.h"

typedef struct choice {
    venue venue;
    const char *reason;
    double patience; /* for a search on the CPU: the seconds after which the GPU should take over; or 0 */
} choice;

choice choose_venue(body *body, const job *job, bool has_serial_copy);

/* Notes how long a run took, leaving out the time to start the device and compile. */
void choose_remember(body *body, const job *job, venue venue, double seconds);

/* Times samples of the loop on the CPU, on copies of what it writes. Gives the seconds an iteration, or 0. */
double trial_run(body *body, const job *job);

#endif
