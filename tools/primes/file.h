/* Whole files, read at once, or written so that a failure or a kill at any moment leaves the old one whole. */
#ifndef PRIMES_FILE_H
#define PRIMES_FILE_H

#include <stdbool.h>
#include <stdio.h>

#define FILE_UNFINISHED ".part"

typedef struct replacement {
    FILE *stream; /* write to this; errors are noticed by file_commit */
    char *path, *temporary;
    const char *keep_old_as; /* may be set to a name for the file that is replaced */
} replacement;

/* Opens what will become `path`. After success, call file_commit. */
int file_replace(const char *path, replacement *file);

/* If `status` is 0, flushes the file to the disk and renames it into place; otherwise removes it. Returns the status
   after that. */
int file_commit(replacement *file, int status);

/* The flush alone, and the name (from malloc) that a replacement has until it is committed. */
int file_flush(replacement *file);
char *file_unfinished_name(const char *path);

/* Fails now if file_replace would fail later, and leaves nothing behind. For a job's create. */
int file_check_writable(const char *path);
int file_check_appendable(const char *path);

/* Whether both name one regular file, or will once it is made. Either may be NULL. */
bool file_is_same(const char *one, const char *other);

/* A file's bytes, from malloc, with a zero after them. */
int file_read(const char *path, char **bytes, size_t *size);

#endif
