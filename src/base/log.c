#include "base/log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/system.h"

static atomic_int state, source_state;
static _Thread_local bool has_paused;

void shoal_log(int on) { state = on ? 1 : -1; }

void shoal_log_source(int on) { source_state = on ? 1 : -1; }

void log_pause(bool is_paused) { has_paused = is_paused; }

bool log_is_on(void) { return system_switch("SHOAL_LOG", &state) && !has_paused; }

void log_line(const char *format, ...) {
    if (!log_is_on()) return;
    char line[ERROR_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "shoal: %s\n", line);
}

void log_source(const char *device, const char *source) {
    if (log_is_on() && system_switch("SHOAL_LOG_SOURCE", &source_state))
        fprintf(stderr, "shoal: %s: the next kernel's source is:\n%s\nshoal: end of the source\n", device, source);
}
