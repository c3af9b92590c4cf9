#include "base/log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/system.h"

static atomic_int state;

void shoal_log(int on) { state = on ? 1 : -1; }

bool log_is_on(void) { return system_switch("SHOAL_LOG", &state); }

void log_line(const char *format, ...) {
    if (!log_is_on()) return;
    char line[ERROR_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "shoal: %s\n", line);
}
