#include "device/toolkit.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/system.h"

static int driver_version;
static const void *nvrtc_function;

void toolkit_note_driver(int version) { driver_version = version; }
void toolkit_note_nvrtc(const void *pointer) { nvrtc_function = pointer; }

void *toolkit_open_beside(const char *name) {
    return nvrtc_function ? library_open_beside(nvrtc_function, name) : NULL;
}

/* Folders are never removed, so the list is read without a lock. */
typedef struct added_folder {
    struct added_folder *_Atomic next;
    char path[];
} added_folder;

static added_folder *_Atomic added_folders;

int shoal_add_cuda_folder(const char *folder) {
    if (!folder || !*folder) return fail(SHOAL_ERROR_ARGUMENT, "the folder of CUDA's libraries is NULL or empty");
    added_folder *added = calloc(1, sizeof *added + strlen(folder) + 1), *met = NULL;
    if (!added) return fail_host_memory();
    memcpy(added->path, folder, strlen(folder) + 1);
    for (added_folder *_Atomic *link = &added_folders; !atomic_compare_exchange_strong(link, &met, added); met = NULL)
        link = &met->next;
    return 0;
}

static void *open_in_added(const char *name) {
    void *library = NULL;
    for (const added_folder *folder = added_folders; folder && !library; folder = folder->next) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", folder->path, name);
        library = library_open(path);
    }
    return library;
}

static void *open_in_toolkit(const char *name) {
    static const char *const folders[] = {TOOLKIT_FOLDERS};
    const char *chosen = system_setting(TOOLKIT_SETTING), *toolkit = chosen ? chosen : TOOLKIT_HOME;
    void *library = NULL;
    for (int k = 0; toolkit && k < COUNT_OF(folders) && !library; k++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s/%s", toolkit, folders[k], name);
        library = library_open(path);
    }
    return library;
}

/* The newest first, but none that is newer than the driver, which could not load its cubins. */
void *toolkit_open(const char *const names[TOOLKIT_RELEASES]) {
    static const int drivers[TOOLKIT_RELEASES] = {13000, 12000, 11020};
    void *library = NULL;
    for (int k = 0; k < TOOLKIT_RELEASES && !library; k++) {
        if (drivers[k] > driver_version) continue;
        library = library_open(names[k]);
        if (!library) library = toolkit_open_beside(names[k]);
        if (!library) library = open_in_added(names[k]);
        if (!library) library = open_in_toolkit(names[k]);
    }
    return library;
}
