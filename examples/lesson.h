/* What the course's programs share: stopping on an error, reading a number, and timing a job. */
#ifndef LESSON_H
#define LESSON_H

#include <math.h>
#include <shoal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Prints a line as printf would, on standard error, and ends the program. */
__attribute__((format(printf, 1, 2))) _Noreturn static inline void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fflush(stdout);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(1);
}

/* Ends the program with shoal's message if a call returned an error code. */
static inline void check(int code) {
    if (code) fail("%s", shoal_error());
}

static inline void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) fail("there is no memory for %zu items of %zu bytes", count, size);
    return memory;
}

/* The whole number in an argument of the program. */
static inline int64_t number(const char *name, const char *text, long long least, long long most) {
    char *end;
    const long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < least || value > most)
        fail("%s must be a whole number from %lld to %lld, not `%s`", name, least, most, text);
    return value;
}

static inline double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

/* A job's best time of three, in milliseconds. The first run may have to compile, and any may be interrupted. */
static inline double best_time(void (*job)(void)) {
    double best = INFINITY;
    for (int run = 0; run < 3; run++) {
        const double start = milliseconds();
        job();
        check(shoal_sync());
        best = fmin(best, milliseconds() - start);
    }
    return best;
}

#endif
