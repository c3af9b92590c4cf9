/* The whole text that a device compiles for a group kernel. */
#ifndef KERNEL_PROGRAM_H
#define KERNEL_PROGRAM_H

#include "device/device.h"
#include "kernel/signature.h"

/* Follows a name that had to change for the compiler. */
#define RENAMED "_shoal_"

typedef struct program {
    const char *source, *defines; /* the user's text, and #define lines */
    const signature *signature;
    int group_size;
} program;

/* Turns a list such as "T=float; FAST" into #define lines. */
int program_write_defines(const char *list, text *lines);

/* A kernel_writer, whose context is a program. */
int program_write(const device *device, const void *context, text *out);

#endif
