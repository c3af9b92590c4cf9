/* A call of a group kernel, checked and ready to be launched or recorded. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include <shoal/kernel.h>

#include "device/launch.h"
#include "kernel/signature.h"

/* Its launch points into it, and into the arrays that it was given. */
typedef struct kernel_call {
    device *device;
    const kernel *compiled;
    const char *name;
    launch launch;
    element numbers[KERNEL_PARAMETERS];
} kernel_call;

/* For a NULL "kernel" or "recording". The failure that gave the NULL is kept, if there was one. */
static inline int error_for_null(const char *thing) {
    const int earlier = shoal_error_code();
    return earlier ? earlier : fail(SHOAL_ERROR_ARGUMENT, "a %s is NULL: make it with shoal_%s_create", thing, thing);
}

int kernel_call_prepare(kernel_call *call, const shoal_kernel *kernel, int64_t groups, int argument_count,
                        const shoal_value *arguments);

#endif
