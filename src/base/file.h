/* The operating system: files and processes. These functions return false with errno set, and record no error. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/text.h"

/* Appends a whole file to `content`. */
bool file_read(const char *path, text *content);

/* Writes a file that only its owner can read, under a temporary name, then renames it. */
bool file_replace(const char *path, const void *bytes, size_t length);

/* Appends the path of the user's folder for caches; false if they have none. */
bool folder_for_caches(text *path);

/* Makes a folder and its parents, then checks that it is the user's own and that nobody else can write to it. On
   Windows it has its parent's permissions, which are not checked. */
bool folder_make_private(const char *path);

/* Makes a fresh private folder for temporary files and appends its path; and removes one with its files. */
bool folder_make_temporary(text *path);
void folder_remove(const char *path);

/* Runs a program found on PATH, with no shell, and appends all that it prints to `output`. False if it could not
   start. `*succeeded` says whether it exited with 0. */
bool process_run(const char *const *arguments, text *output, bool *succeeded);

#endif
