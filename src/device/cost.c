#include "device/cost.h"

static const double OPEN_SECONDS = 0.23, COMPILE_SECONDS = 0.03, CALL_SECONDS = 40e-6, BYTES_A_SECOND = 20e9;

/* One GPU thread is this much slower than a core, and this many make progress at once. */
static const double THREAD_SLOWNESS = 20, THREADS = 10000;

double cost_of_starting(void) {
    const device *found = device_found_by_auto();
    return !found ? OPEN_SECONDS + COMPILE_SECONDS : found->is_gpu && !found->is_lost ? COMPILE_SECONDS : -1;
}

double cost_on_gpu(double core_seconds, double threads, double bytes) {
    return CALL_SECONDS + bytes / BYTES_A_SECOND +
           core_seconds * THREAD_SLOWNESS / (threads < THREADS ? threads : THREADS);
}
