/* Runs a loop through its serial copy, which the caller runs between these two calls. */
#ifndef LOOP_SERIAL_H
#define LOOP_SERIAL_H

#include "loop/job.h"

int serial_begin(shoal_loop *loop, const job *job, device *serial);
int serial_end(shoal_loop *loop);

#endif
