/* Shared libraries on POSIX systems. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

void *library_open(const char *name) { return dlopen(name, RTLD_NOW | RTLD_LOCAL); }

const char *library_error(void) {
    const char *message = dlerror();
    return message ? message : "no reason given";
}

bool library_function(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

static const char *path_of(const void *pointer) {
    void *address;
    memcpy(&address, pointer, sizeof address);
    Dl_info found;
    return dladdr(address, &found) ? found.dli_fname : "";
}

static void *open_in_folder_of(const char *file, const char *name) {
    const char *slash = strrchr(file, '/');
    if (!slash) return NULL;
    char path[4096];
    snprintf(path, sizeof path, "%.*s/%s", (int)(slash - file), file, name);
    return library_open(path);
}

void *library_open_beside(const void *pointer, const char *name) { return open_in_folder_of(path_of(pointer), name); }

/* Found as the library loads, before a relative path can go stale, and with symbolic links followed. */
static char *own_path;

__attribute__((constructor)) static void find_own_path(void) {
    void (*own_function)(void) = find_own_path;
    own_path = realpath(path_of(&own_function), NULL);
}

void *library_open_own(const char *name) { return own_path ? open_in_folder_of(own_path, name) : NULL; }
