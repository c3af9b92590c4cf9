/* Files and folders on Windows. */
#include "base/file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/windows/wide.h"

/* A temporary folder's name goes on with its process and a serial number. */
#define TEMPORARY_STEM "shoal-kernel-"

static atomic_uint serial_number;

bool file_read(const char *path, text *content) {
    HANDLE file = CreateFileW(wide_of(path).string, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    return file == INVALID_HANDLE_VALUE ? fail_with_errno() : read_and_close(file, content);
}

bool file_replace(const char *path, const void *bytes, size_t length) {
    text name = {0};
    text_print(&name, "%s.%lu-%u", path, GetCurrentProcessId(), serial_number++);
    const wide_text temporary = wide_of(name.failed ? "" : name.bytes);
    text_free(&name);
    HANDLE file = CreateFileW(temporary.string, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return fail_with_errno();
    DWORD written;
    const bool is_whole = WriteFile(file, bytes, (DWORD)length, &written, NULL) && written == length;
    if (CloseHandle(file) && is_whole && MoveFileExW(temporary.string, wide_of(path).string, MOVEFILE_REPLACE_EXISTING))
        return true;
    fail_with_errno();
    DeleteFileW(temporary.string);
    return false;
}

bool folder_for_caches(text *path) {
    const char *local = system_setting("LOCALAPPDATA");
    if (local) text_add(path, local);
    return local != NULL;
}

/* A folder takes its parent's permissions, and those of the user's profile keep others out. */
bool folder_make_private(const char *path) {
    wide_text name = wide_of(path);
    if (GetFileAttributesW(name.string) == INVALID_FILE_ATTRIBUTES) {
        for (wchar_t *slash = wcspbrk(name.string, L"\\/"); slash; slash = wcspbrk(slash + 1, L"\\/")) {
            *slash = 0;
            CreateDirectoryW(name.string, NULL);
            *slash = '\\';
        }
        if (!CreateDirectoryW(name.string, NULL) && GetLastError() != ERROR_ALREADY_EXISTS) return fail_with_errno();
    }
    errno = ENOTDIR;
    return GetFileAttributesW(name.string) & FILE_ATTRIBUTE_DIRECTORY;
}

/* Calls `visit` for each entry of `folder` whose name starts with `stem`. Links are passed over. */
static void visit_entries(const char *folder, const char *stem, void (*visit)(const char *path, const char *rest)) {
    text path = {0};
    text_print(&path, "%s\\%s*", folder, stem);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_of(text_string(&path)).string, &entry);
    text_free(&path);
    if (search == INVALID_HANDLE_VALUE) return;
    do {
        text_print(&path, "%s\\", folder);
        const size_t rest = path.length + strlen(stem);
        text_add_wide(&path, entry.cFileName);
        if (!path.failed && path.length > rest && !(entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT))
            visit(path.bytes, path.bytes + rest);
        text_free(&path);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

static void remove_file(const char *path, const char *name) {
    if (*name != '.') DeleteFileW(wide_of(path).string);
}

void folder_remove(const char *path) {
    visit_entries(path, "", remove_file);
    RemoveDirectoryW(wide_of(path).string);
}

static void remove_if_abandoned(const char *path, const char *numbers) {
    char *end;
    const DWORD owner = strtoul(numbers, &end, 10);
    if (!owner || *end != '-') return;
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, owner);
    const bool has_ended =
        process ? WaitForSingleObject(process, 0) == WAIT_OBJECT_0 : GetLastError() == ERROR_INVALID_PARAMETER;
    if (process) CloseHandle(process);
    if (has_ended) folder_remove(path);
}

/* A DLL cannot be deleted while it is loaded, so each process clears up after those that have ended. The path is in
   its short form, if the drive keeps one, since gcc cannot open names that are outside the system's code page. */
bool folder_make_temporary(text *path) {
    static atomic_bool has_cleared;
    wide_text parent = {0};
    if (!GetTempPathW(WIDE_LENGTH, parent.string)) return fail_with_errno();
    GetShortPathNameW(parent.string, parent.string, WIDE_LENGTH);
    text_add_wide(path, parent.string);
    if (!atomic_exchange(&has_cleared, true) && !path->failed)
        visit_entries(path->bytes, TEMPORARY_STEM, remove_if_abandoned);
    for (const size_t parent_length = path->length;; path->length = parent_length) {
        text_print(path, TEMPORARY_STEM "%lu-%u", GetCurrentProcessId(), serial_number++);
        if (path->failed) return false;
        if (CreateDirectoryW(wide_of(path->bytes).string, NULL)) return true;
        if (GetLastError() != ERROR_ALREADY_EXISTS) return fail_with_errno();
    }
}
