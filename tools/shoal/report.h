/* Messages on standard error. */
#ifndef COMMAND_REPORT_H
#define COMMAND_REPORT_H

#include "../common/failure.h"
#include "result.h"

PRINTF_LIKE(1) void report(const char *format, ...);
void report_file_error(const char *verb, const char *path);

/* A stream is stopped only by a function of ours, which has said why. */
#define fail_stream() (shoal_error_code() == SHOAL_ERROR_STOPPED ? JOB_FAILED : fail_library())

/* Reports that a result does not suit a format, such as "PNG". `problem` has the cause and the cure. */
int fail_to_hold(const char *path, const char *format_name, const result *array, const char *problem);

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
