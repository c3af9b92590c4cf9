#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <gmp.h>

void report(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs(PROGRAM_NAME ": ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

void report_file_error(const char *verb, const char *path) { report("cannot %s %s: %s", verb, path, strerror(errno)); }

void *allocated(void *memory) {
    if (!memory) _Exit(fail_memory());
    return memory;
}

char *text_format(const char *format, ...) {
    char *text = NULL;
    va_list values;
    va_start(values, format);
    gmp_vasprintf(&text, format, values);
    va_end(values);
    return allocated(text);
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
