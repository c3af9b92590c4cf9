#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"

/* A link stays, and the file that it leads to is replaced. */
static char *follow_links(const char *path) {
    char *target = realpath(path, NULL);
    return target ? target : text_format("%s", path);
}

/* It is always the same, so that a rerun takes over what a killed run left. */
char *file_unfinished_name(const char *path) {
    char *target = follow_links(path), *name = text_format("%s" FILE_UNFINISHED, target);
    free(target);
    return name;
}

int file_replace(const char *path, replacement *file) {
    struct stat old;
    const bool exists = !stat(path, &old), is_special = exists && !S_ISREG(old.st_mode);
    if (exists && access(path, W_OK)) return fail_file("write", path);
    *file = (replacement){.path = is_special ? text_format("%s", path) : follow_links(path),
                          .temporary = is_special ? NULL : file_unfinished_name(path)};
    file->stream = fopen(is_special ? path : file->temporary, "we");
    if (!file->stream) {
        report_file_error("write", path);
        free(file->path);
        free(file->temporary);
        return JOB_FAILED;
    }
    if (exists && !is_special) fchmod(fileno(file->stream), old.st_mode & 0777);
    return 0;
}

/* Some file systems cannot do this, and the rename has succeeded all the same. */
static void flush_folder_of(const char *path) {
    char *copy = text_format("%s", path);
    const int folder = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    free(copy);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

int file_flush(replacement *file) {
    if (!fflush(file->stream) && !ferror(file->stream) && (!file->temporary || !fsync(fileno(file->stream)))) return 0;
    return fail_file("write", file->path);
}

int file_commit(replacement *file, int status) {
    if (!status) status = file_flush(file);
    if (fclose(file->stream) && !status) status = fail_file("write", file->path);
    if (file->temporary) {
        if (!status && file->keep_old_as && rename(file->path, file->keep_old_as) && errno != ENOENT)
            status = fail_file("write", file->keep_old_as);
        if (!status && rename(file->temporary, file->path)) status = fail_file("write", file->path);
        if (status)
            unlink(file->temporary);
        else
            flush_folder_of(file->path);
    }
    free(file->path);
    free(file->temporary);
    return status;
}

static int check_writable(const char *path, bool is_replaced) {
    struct stat old;
    const bool exists = !stat(path, &old);
    if (exists && S_ISDIR(old.st_mode)) errno = EISDIR;
    if (exists ? S_ISDIR(old.st_mode) || access(path, W_OK) : errno != ENOENT) return fail_file("write", path);
    if (exists && (!is_replaced || !S_ISREG(old.st_mode))) return 0;
    char *target = follow_links(path);
    const int status = access(dirname(target), W_OK | X_OK) ? fail_file("write", path) : 0;
    free(target);
    return status;
}

int file_check_writable(const char *path) { return check_writable(path, true); }
int file_check_appendable(const char *path) { return check_writable(path, false); }

/* For a file that may not exist: its folder in full, and its name. */
static char *full_name(const char *path) {
    const char *const slash = strrchr(path, '/');
    char *copy = text_format("%s", path), *folder = follow_links(dirname(copy));
    char *name = text_format("%s/%s", folder, slash ? slash + 1 : path);
    free(copy);
    free(folder);
    return name;
}

bool file_is_same(const char *one, const char *other) {
    if (!one || !other) return false;
    struct stat a, b;
    if (!stat(one, &a) && !stat(other, &b)) return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    char *first = full_name(one), *second = full_name(other);
    const bool is_same = !strcmp(first, second);
    free(first);
    free(second);
    return is_same;
}

int file_read(const char *path, char **bytes, size_t *size) {
    FILE *from = fopen(path, "re");
    if (!from) return fail_file("read", path);
    FILE *to = allocated(open_memstream(bytes, size));
    char block[1 << 16];
    for (size_t count; !ferror(to) && (count = fread(block, 1, sizeof block, from));) fwrite(block, 1, count, to);
    int status = ferror(from) ? fail_file("read", path) : ferror(to) ? fail_memory() : 0;
    fclose(from);
    if (fclose(to) && !status) status = fail_memory();
    if (status) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}
