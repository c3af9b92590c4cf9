/* The lines that SHOAL_LOG and --explain ask for. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include <stdbool.h>

#include "base/error.h"

bool log_is_on(void);

/* While it is paused, the log is off for the calling thread. */
void log_pause(bool is_paused);

/* Prints one line on standard error, if the log is on. */
void log_line(const char *format, ...) PRINTF_LIKE(1);

/* Prints a kernel's source, if that was asked for too. */
void log_source(const char *device, const char *source);

#endif
