#include "base/windows/wide.h"

#include <errno.h>
#include <string.h>

#include "base/system.h"

wide_text wide_of(const char *string) {
    wide_text result;
    if (!MultiByteToWideChar(CP_UTF8, 0, string, -1, result.string, WIDE_LENGTH)) result.string[0] = 0;
    return result;
}

void text_add_wide(text *to, const wchar_t *string) {
    const int count = (int)wcslen(string), length = WideCharToMultiByte(CP_UTF8, 0, string, count, NULL, 0, NULL, NULL);
    char *room = text_extend(to, (size_t)length);
    if (room) WideCharToMultiByte(CP_UTF8, 0, string, count, room, length, NULL, NULL);
}

bool path_has_folder(const char *name) { return strpbrk(name, "\\/:") != NULL; }

static bool is_slash(char c) { return c == '\\' || c == '/'; }

static bool is_absolute(const char *path) {
    return path[0] && (path[1] == ':' ? is_slash(path[2]) : is_slash(path[0]) && is_slash(path[1]));
}

bool path_search(const char *name, text *found) {
    bool exists = false;
    for (const char *folder = system_setting("PATH"); folder && *folder && !exists;) {
        folder += *folder == '"';
        text path = {0};
        text_print(&path, "%.*s\\%s", (int)strcspn(folder, "\";"), folder, name);
        exists =
            is_absolute(folder) && GetFileAttributesW(wide_of(text_string(&path)).string) != INVALID_FILE_ATTRIBUTES;
        if (exists) text_add(found, path.bytes);
        text_free(&path);
        folder += strcspn(folder, ";");
        folder += *folder != 0;
    }
    return exists;
}

bool read_and_close(HANDLE file, text *content) {
    char piece[16384];
    DWORD length;
    BOOL is_read;
    while ((is_read = ReadFile(file, piece, sizeof piece, &length, NULL)) && length)
        text_add_bytes(content, piece, length);
    if (!is_read) fail_with_errno();
    CloseHandle(file);
    return is_read && !content->failed;
}

bool fail_with_errno(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT: errno = EACCES; break;
    case ERROR_DISK_FULL: errno = ENOSPC; break;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH: errno = ENOEXEC; break;
    default: errno = EIO;
    }
    return false;
}
