/* What the command needs of the operating system beyond the calls that MinGW and POSIX share. posix/ and windows/
   implement it. A function that fails sets errno, and reports nothing. */
#ifndef COMMAND_SYSTEM_H
#define COMMAND_SYSTEM_H

#include <stdbool.h>
#include <stdio.h>

enum { PATH_ROOM = 4096 };

/* Makes the standard streams pass bytes unchanged, and a terminal show UTF-8. */
void system_start(void);

/* Seconds on a clock that never steps back. */
double system_clock(void);

bool system_is_terminal(FILE *stream);

/* Turns UTF-16 that starts with a byte-order mark into UTF-8, and may change `from`. Returns the length, or 0. */
size_t system_decode_utf16(char *from, size_t length, char *to, size_t room);

/* A file to write and read back, which goes when it is closed; or NULL. */
FILE *system_scratch_file(void);

/* Gives the file that `path` stands for, which is `path` itself unless it is a link. False if the name is too long. */
bool system_follow_links(const char *path, char target[PATH_ROOM]);

/* How many characters of a path come before the file's own name. */
size_t system_folder_length(const char *path);

/* Makes a new file to write and read back, with the permissions that `target` has or would get; or gives NULL. `name`
   ends in XXXXXX, which is filled in. The file can be removed while it is open. */
FILE *system_create_for(const char *target, char *name);

/* Renames a file in one step, replacing any that has the new name. */
bool system_rename(const char *from, const char *to);

/* Has `clear_up` called, from a signal handler or another thread, before an interruption ends the process. */
void system_on_interruption(void (*clear_up)(void));

#endif
