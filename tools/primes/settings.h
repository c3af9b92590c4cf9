/* The options that all commands share. */
#ifndef PRIMES_SETTINGS_H
#define PRIMES_SETTINGS_H

#include "arguments.h"

typedef struct settings {
    const char *device;  /* or NULL */
    const char *results; /* or NULL, for standard output */
    const char *checkpoint_folder;
    double checkpoint_seconds;
    bool wants_checkpoints; /* an option about them was given, so even a brief job keeps them, or fails */
    bool is_quiet, is_apart;
    char *request; /* the command's name and words, which every rank must share */
} settings;

extern const option shared_options[];

/* The caller frees `request`, even after a failure. */
int settings_read(const command *command, const arguments *given, settings *read);

#endif
