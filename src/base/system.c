/* The parts of system.h that are the same everywhere. The rest is in posix/ and windows/. */
#include "base/system.h"

#include <string.h>

void system_doze(double start) {
    const double waited = system_time() - start;
    if (waited > 1e-3) system_sleep(waited < 0.1 ? waited / 50 : 2e-3);
}

bool system_switch(const char *name, _Atomic int *known) {
    if (!*known) {
        const char *setting = system_setting(name);
        *known = setting && strcmp(setting, "0") != 0 ? 1 : -1;
    }
    return *known > 0;
}

void *library_open_first(const char *const *names) {
    void *library = NULL;
    while (*names && !library) library = library_open(*names++);
    return library;
}
