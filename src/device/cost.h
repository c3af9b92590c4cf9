/* What `auto` assumes of a GPU that it has not timed. The figures are below an H100's, since most cards are. */
#ifndef DEVICE_COST_H
#define DEVICE_COST_H

#include "device/device.h"

/* The seconds to start the GPU, if it has not started, and to compile one kernel. Negative if there is none. */
double cost_of_starting(void);

/* The seconds for work that takes one CPU core `core_seconds`, has `threads` independent parts, and must move `bytes`
   to or from the card. */
double cost_on_gpu(double core_seconds, double threads, double bytes);

#endif
