/* Runs a loop as a kernel: whole, or streamed through a card in slices of its outer range. */
#ifndef LOOP_PARALLEL_H
#define LOOP_PARALLEL_H

#include "loop/run.h"

/* The course needs its device, its body and `checks`, and may have a deadline. */
int parallel_run(course *course, job *job);

#endif
