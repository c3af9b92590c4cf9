#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <gmp.h>

#include "progress.h"

static const char *within = "";

/* In one write, so that ranks' lines do not mix. */
void report(const char *format, ...) {
    char text[8192];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    progress_clear();
    fprintf(stderr, PROGRAM_NAME ": %s%s\n", within, text);
}

void report_within(const char *place) { within = place; }

void report_file_error(const char *verb, const char *path) {
    const int error = errno;
    report("cannot %s %s: %s%s", verb, path, strerror(error), cure_for_file_error(error));
}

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

void clock_sleep(double seconds) {
    const time_t whole = (time_t)seconds;
    struct timespec left = {whole, (long)(1e9 * (seconds - (double)whole))};
    while (nanosleep(&left, &left) && errno == EINTR) continue;
}
