#include "replace.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"
#include "system.h"

#define TEMPORARY_NAME ".shoal-XXXXXX"

typedef struct replacement {
    char target[PATH_ROOM], temporary[PATH_ROOM + sizeof TEMPORARY_NAME];
} replacement;

static replacement pending[SHOAL_MAX_RESULTS];
static atomic_int pending_count;

static void remove_pending(void) {
    for (int k = 0; k < pending_count; k++) unlink(pending[k].temporary);
}

/* Whether a pending file will take this name. Folders have many names, so one is known by the temporary file in it. */
static bool is_taken(const char *target) {
    const size_t folder_length = system_folder_length(target);
    for (const replacement *file = pending; file < pending + pending_count; file++) {
        const size_t its_length = system_folder_length(file->target);
        char beside[sizeof file->temporary];
        memcpy(mempcpy(beside, target, folder_length), file->temporary + its_length, sizeof TEMPORARY_NAME);
        if (strcmp(target + folder_length, file->target + its_length) == 0 && access(beside, F_OK) == 0) return true;
    }
    return false;
}

/* The temporary file lies beside the target, since rename cannot cross file systems. */
static int open_temporary(const char *path, FILE **stream) {
    replacement *file = &pending[pending_count];
    if (!system_follow_links(path, file->target)) return fail("cannot write %s: the name is too long", path);
    if (is_taken(file->target)) return fail("%s is also the file of an earlier -o: give each result its own", path);
    const size_t folder_length = system_folder_length(file->target);
    memcpy(mempcpy(file->temporary, file->target, folder_length), TEMPORARY_NAME, sizeof TEMPORARY_NAME);
    *stream = system_create_for(file->target, file->temporary);
    if (!*stream) return fail_file("write", path);
    pending_count++;
    return 0;
}

int replace_open(const char *path, FILE **stream) {
    if (!pending_count) system_on_interruption(remove_pending);
    struct stat old;
    if (stat(path, &old)) return open_temporary(path, stream);
    if (access(path, W_OK)) return fail_file("write", path);
    if (S_ISREG(old.st_mode)) return open_temporary(path, stream);
    *stream = fopen(path, "wb"); /* renaming over a pipe or a device would destroy it */
    return *stream ? 0 : fail_file("write", path);
}

int replace_finish(int status) {
    for (const replacement *file = pending; file < pending + pending_count; file++) {
        if (!status && !system_rename(file->temporary, file->target)) status = fail_file("write", file->target);
        if (status) unlink(file->temporary);
    }
    pending_count = 0;
    return status;
}
