#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "progress.h"
#include "system.h"

static bool explains;

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    progress_clear();
    fputs("shoal: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void report_file_error(const char *verb, const char *path) {
    const int error = errno;
    report("cannot %s %s: %s%s", verb, path, strerror(error), cure_for_file_error(error));
}

int fail_to_hold(const char *path, const char *format_name, const result *array, const char *problem) {
    const description what = describe_array(array->type, array->rank, array->shape);
    return fail("cannot write %s: the result, %s, does not fit %s, since %s", path, what.string, format_name, problem);
}

void report_explain(void) {
    explains = true;
    shoal_log(1);
}

double report_clock(void) { return system_clock(); }

void report_time(const char *verb, const char *path, const result *array, double start) {
    if (!explains) return;
    const description what = describe_array(array->type, array->rank, array->shape);
    report("%s %s (%s) in %.3f ms", verb, path, what.string, 1e3 * (report_clock() - start));
}

description describe_array(shoal_type type, int rank, const int64_t *shape) {
    description result;
    int length = snprintf(result.string, sizeof result.string, "%s", shoal_type_name(type));
    for (int k = 0; k < rank; k++)
        length += snprintf(result.string + length, sizeof result.string - (size_t)length, "%c%lld", k ? 'x' : ' ',
                           (long long)shape[k]);
    return result;
}
