/* What this folder's files share. shoal's text is UTF-8, and Windows' is UTF-16. */
#ifndef BASE_WINDOWS_WIDE_H
#define BASE_WINDOWS_WIDE_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/text.h"

/* Text of more characters than this becomes empty, which names no file. */
enum { WIDE_LENGTH = 2048 };

/* The result lives to the end of the statement. */
typedef struct wide_text {
    wchar_t string[WIDE_LENGTH];
} wide_text;
wide_text wide_of(const char *string);
void text_add_wide(text *to, const wchar_t *string);

/* Whether a name has a folder or a drive in it. */
bool path_has_folder(const char *name);

/* Appends the first file of that name in PATH's folders. Those that depend on the current folder are passed over,
   since anyone who sends the user a folder of data could have put a program in it. */
bool path_search(const char *name, text *found);

/* Appends all that a file or a pipe gives. */
bool read_and_close(HANDLE file, text *content);

/* Sets errno from GetLastError(), and returns false. */
bool fail_with_errno(void);

#endif
