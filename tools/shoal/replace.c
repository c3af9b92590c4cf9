#include "replace.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"

#define TEMPORARY_NAME ".shoal-XXXXXX"

typedef struct replacement {
    char target[PATH_MAX], temporary[PATH_MAX + sizeof TEMPORARY_NAME];
} replacement;

static replacement pending[SHOAL_MAX_RESULTS];
static atomic_int pending_count;

static void remove_and_stop(int signal_number) {
    for (int k = 0; k < pending_count; k++) unlink(pending[k].temporary);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* An interrupted run must leave no temporary files. What the caller chose to ignore, as nohup does, stays so. */
static void watch_signals(void) {
    const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t k = 0; k < sizeof signals / sizeof *signals; k++)
        if (signal(signals[k], remove_and_stop) == SIG_IGN) signal(signals[k], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* the write then fails, and is reported */
}

static mode_t new_file_permissions(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* The temporary file lies beside the target, since rename cannot cross file systems. */
static int open_temporary(const char *path, mode_t permissions, FILE **stream) {
    replacement *file = &pending[pending_count];
    if (!realpath(path, file->target) && snprintf(file->target, PATH_MAX, "%s", path) >= PATH_MAX)
        return fail("cannot write %s: the name is too long", path);
    const char *slash = strrchr(file->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - file->target) : 0;
    memcpy(mempcpy(file->temporary, file->target, (size_t)folder_length), TEMPORARY_NAME, sizeof TEMPORARY_NAME);

    const int descriptor = mkstemp(file->temporary);
    if (descriptor < 0) return fail_file("write", path);
    pending_count++;
    fchmod(descriptor, permissions); /* a file system that has no permissions may refuse, which does no harm */
    *stream = fdopen(descriptor, "wb");
    if (*stream) return 0;
    close(descriptor);
    return fail_memory();
}

int replace_open(const char *path, FILE **stream) {
    if (!pending_count) watch_signals();
    struct stat old;
    if (stat(path, &old)) return open_temporary(path, new_file_permissions(), stream);
    if (access(path, W_OK)) return fail_file("write", path);
    if (S_ISREG(old.st_mode)) return open_temporary(path, old.st_mode & 0777, stream);
    *stream = fopen(path, "wb"); /* renaming over a pipe or a device would destroy it */
    return *stream ? 0 : fail_file("write", path);
}

int replace_finish(int status) {
    for (const replacement *file = pending; file < pending + pending_count; file++) {
        if (!status && rename(file->temporary, file->target)) status = fail_file("write", file->target);
        if (status) unlink(file->temporary);
    }
    pending_count = 0;
    return status;
}
