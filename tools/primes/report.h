/* Messages on standard error. A function of this program that can fail says why, then returns the exit status. */
#ifndef PRIMES_REPORT_H
#define PRIMES_REPORT_H

#include <stddef.h>

#include <shoal/core.h>

#define PROGRAM_NAME "shoal-primes"

enum { JOB_FAILED = 1, WRONG_USAGE = 2 };

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

PRINTF_LIKE(1) void report(const char *format, ...);

/* Text that goes before each later message, such as the place in a file that is being read. */
void report_within(const char *place);

#define fail(...) (report(__VA_ARGS__), JOB_FAILED)
#define fail_usage(...) (report(__VA_ARGS__), WRONG_USAGE)
#define fail_memory() fail("the host is out of memory")
#define fail_library() fail("%s", shoal_error())

/* Reports errno, met in trying to "read" or "write" a file. */
void report_file_error(const char *verb, const char *path);
#define fail_file(verb, path) (report_file_error(verb, path), JOB_FAILED)

#define TRY(call)                  \
    do {                           \
        const int failed = (call); \
        if (failed) return failed; \
    } while (0)

/* Gives back a pointer that is not NULL. For NULL it ends the program, as GMP does when memory runs out. */
void *allocated(void *memory);

/* Text from malloc, never NULL. The format is gmp_printf's. */
char *text_format(const char *format, ...);

/* Seconds on a clock that never steps back. */
double clock_seconds(void);
void clock_sleep(double seconds);

#endif
