#ifndef PRIMES_RING_HOST_H
#define PRIMES_RING_HOST_H

#include <shoal/core.h>
#include <stdbool.h>
#include <string.h>

/* Whether the current device is the CPU's own cores, which want few and long tasks. */
static inline bool is_on_host(void) {
    const char *device = shoal_find_device(NULL, 0, NULL);
    return device && (strcmp(device, "cpu") == 0 || strcmp(device, "serial") == 0);
}

#endif
