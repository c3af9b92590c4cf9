#include "base/log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/system.h"

enum { UNDECIDED, OFF, ON };
static atomic_int state;

void shoal_log(int on) { state = on ? ON : OFF; }

bool log_is_on(void) {
    if (state == UNDECIDED) {
        const char *setting = system_setting("SHOAL_LOG");
        shoal_log(setting && strcmp(setting, "0") != 0);
    }
    return state == ON;
}

void log_line(const char *format, ...) {
    if (!log_is_on()) return;
    char line[ERROR_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "shoal: %s\n", line);
}
