/* Where lines of results go: standard output, or the end of a named file. */
#ifndef PRIMES_OUTLET_H
#define PRIMES_OUTLET_H

#include "bytes.h"

typedef struct outlet {
    const char *path; /* NULL for standard output */
    bool is_file;     /* whether it keeps what it is given, and can be read back */
    int descriptor;   /* -1 until the first write, since a file may be moved away while a job runs */
    bytes waiting;
    int status; /* of the first write that failed */
} outlet;

/* Checks that it can be written, and makes no file. */
int outlet_open(outlet *outlet, const char *path);
void outlet_close(outlet *outlet);

/* Whole lines. Flushing says how the writes went, and outlet_sync also waits for the disk. */
void outlet_add(outlet *outlet, const char *text, size_t length);
int outlet_flush(outlet *outlet);
int outlet_sync(outlet *outlet);

/* Writes the rest of a line that a kill cut short. */
int outlet_mend(outlet *outlet, const char *rest, size_t length);

/* For one that is a file: its size, and a stream that reads it from `start`, or NULL. */
uint64_t outlet_size(const outlet *outlet);
FILE *outlet_read_back(const outlet *outlet, uint64_t start);

#endif
