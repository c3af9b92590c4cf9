#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local saved_error latest;

static void copy(saved_error *to, const saved_error *from) {
    to->code = from->code;
    memcpy(to->message, from->message, strlen(from->message) + 1);
}

void error_record(shoal_status code, const char *format, ...) {
    saved_error fresh;
    fresh.code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    copy(&latest, &fresh);
}

int error_for_null_array(void) { return error_for_null("an array", "shoal_from first"); }

char *error_keep(void) {
    static char no_memory[] = "the host is out of memory";
    char *message = strdup(shoal_error());
    return message ? message : no_memory;
}

void error_save(saved_error *saved) { copy(saved, &latest); }
void error_restore(const saved_error *saved) { copy(&latest, saved); }

const char *shoal_error(void) { return latest.message; }
int shoal_error_code(void) { return (int)latest.code; }
const char *shoal_version(void) { return SHOAL_VERSION; }
