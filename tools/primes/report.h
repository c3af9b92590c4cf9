/* Messages on standard error. */
#ifndef PRIMES_REPORT_H
#define PRIMES_REPORT_H

#include <string.h>

#include "../common/failure.h"

#define PROGRAM_NAME "shoal-primes"

PRINTF_LIKE(1) void report(const char *format, ...);
void report_file_error(const char *verb, const char *path);

/* Text that goes before each later message, such as the place in a file that is being read. */
void report_within(const char *place);

/* For what pthread_create returned. */
#define fail_thread(error) fail("cannot start a thread: %s", strerror(error))

/* Gives back a pointer that is not NULL. For NULL it ends the program, as GMP does when memory runs out. */
void *allocated(void *memory);

/* Text from malloc, never NULL. The format is gmp_printf's. */
char *text_format(const char *format, ...);

/* Seconds on a clock that never steps back. */
double clock_seconds(void);
void clock_sleep(double seconds);

#endif
