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

int kernel_call_prepare(kernel_call *call, const shoal_kernel *kernel, int64_t groups, int argument_count,
                        const shoal_value *arguments);

#endif
