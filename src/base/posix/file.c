/* Files, folders and processes on POSIX systems. */
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"

static bool read_and_close(int descriptor, text *content) {
    char piece[16384];
    ssize_t length;
    while ((length = read(descriptor, piece, sizeof piece)) > 0 || (length < 0 && errno == EINTR))
        if (length > 0) text_add_bytes(content, piece, (size_t)length);
    close(descriptor);
    return length == 0 && !content->failed;
}

bool file_read(const char *path, text *content) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && read_and_close(descriptor, content);
}

static bool write_and_close(int descriptor, const char *bytes, size_t length) {
    while (length) {
        const ssize_t written = write(descriptor, bytes, length);
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) break;
        bytes += written;
        length -= (size_t)written;
    }
    return close(descriptor) == 0 && length == 0;
}

bool file_replace(const char *path, const void *bytes, size_t length) {
    text temporary = {0};
    text_print(&temporary, "%s.XXXXXX", path);
    const int descriptor = temporary.failed ? -1 : mkostemp(temporary.bytes, O_CLOEXEC);
    const bool done =
        descriptor >= 0 && write_and_close(descriptor, bytes, length) && rename(temporary.bytes, path) == 0;
    const int cause = errno;
    if (!done && descriptor >= 0) unlink(temporary.bytes);
    text_free(&temporary);
    errno = cause;
    return done;
}

bool folder_for_caches(text *path) {
    const char *chosen = system_setting("XDG_CACHE_HOME"), *home = system_setting("HOME");
    if (chosen)
        text_add(path, chosen);
    else if (home)
        text_print(path, "%s/.cache", home);
    return chosen || home;
}

bool folder_make_private(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        char *parent = strdup(path);
        if (!parent) return false;
        for (char *slash = strchr(parent + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
            *slash = 0;
            mkdir(parent, 0700);
            *slash = '/';
        }
        free(parent);
        if ((mkdir(path, 0700) != 0 && errno != EEXIST) || stat(path, &status) != 0) return false;
    }
    errno = S_ISDIR(status.st_mode) ? EPERM : ENOTDIR;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool folder_make_temporary(text *path) {
    const char *chosen = system_setting("TMPDIR");
    text_print(path, "%s/shoal-XXXXXX", chosen ? chosen : "/tmp");
    return !path->failed && mkdtemp(path->bytes);
}

void folder_remove(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.') unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

bool process_run(const char *const *arguments, text *output, bool *succeeded) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    pid_t child;
    const int cause = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    read_and_close(ends[0], output);
    errno = cause;
    if (cause) return false;

    /* A host that ignores SIGCHLD leaves no status to collect: callers then judge by the files that were made. */
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    *succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    return true;
}
