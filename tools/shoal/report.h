/* Messages on standard error. A function of this program that can fail says why, then returns the exit status. */
#ifndef COMMAND_REPORT_H
#define COMMAND_REPORT_H

#include "result.h"

enum { JOB_FAILED = 1, WRONG_USAGE = 2 };

/* To MinGW's gcc, plain `printf` means Microsoft's formats, where the command is linked with C99's. */
#ifdef __clang__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#endif

PRINTF_LIKE(1) void report(const char *format, ...);

#define fail(...) (report(__VA_ARGS__), JOB_FAILED)
#define fail_usage(...) (report(__VA_ARGS__), WRONG_USAGE)
#define fail_memory() fail("the host is out of memory")
#define fail_library() fail("%s", shoal_error())

/* A stream is stopped only by a function of ours, which has said why. */
#define fail_stream() (shoal_error_code() == SHOAL_ERROR_STOPPED ? JOB_FAILED : fail_library())

/* Reports errno, met in trying to "read" or "write" a file. */
void report_file_error(const char *verb, const char *path);
#define fail_file(verb, path) (report_file_error(verb, path), JOB_FAILED)

/* Reports that a result does not suit a format, such as "PNG". `problem` has the cause and the cure. */
int fail_to_hold(const char *path, const char *format_name, const result *array, const char *problem);

#define TRY(call)                  \
    do {                           \
        const int failed = (call); \
        if (failed) return failed; \
    } while (0)

/* With explanations on, report_time says that the program "read" or "wrote" an array, and the time since `start`. */
void report_explain(void);
double report_clock(void);
void report_time(const char *verb, const char *path, const result *array, double start);

/* Such as "int16 2048x2048". */
typedef struct description {
    char string[32 + 20 * SHOAL_MAX_RANK];
} description;
description describe_array(shoal_type type, int rank, const int64_t *shape);

#endif
