/* shoal.manifest makes UTF-8 this process's code page, so arguments and paths need no converting. */
#include "../system.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* MinGW's start-up code would take the `*` of a formula for a wild card. */
int _dowildcard = 0; /* NOLINT(clang-diagnostic-reserved-identifier) */

static UINT console_page;
static void (*clearing_up)(void);

static HANDLE handle_of(FILE *stream) { return (HANDLE)_get_osfhandle(fileno(stream)); }

/* The console outlives this process. */
static void restore_console(void) {
    fflush(stdout);
    SetConsoleOutputCP(console_page);
}

static BOOL WINAPI interrupt(DWORD event) {
    (void)event;
    if (clearing_up) clearing_up();
    SetConsoleOutputCP(console_page);
    return FALSE; /* the next handler ends the process */
}

void system_start(void) {
    if (!system_is_terminal(stdin)) _setmode(fileno(stdin), _O_BINARY); /* Ctrl-Z must still end what is typed */
    if (!system_is_terminal(stdout)) _setmode(fileno(stdout), _O_BINARY);
    console_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(GetACP())) atexit(restore_console);
    SetConsoleCtrlHandler(interrupt, TRUE);
}

void system_on_interruption(void (*clear_up)(void)) { clearing_up = clear_up; }

double system_clock(void) {
    LARGE_INTEGER now, each_second;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&each_second);
    return (double)now.QuadPart / (double)each_second.QuadPart;
}

/* isatty would say yes to NUL. */
bool system_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}

size_t system_decode_utf16(char *from, size_t length, char *to, size_t room) {
    if (length % 2 || room > INT_MAX) return 0;
    if (*from == '\xFE') _swab(from, from, (int)length);
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, (wchar_t *)from, (int)(length / 2), to, (int)room, NULL, NULL);
}

/* tmpfile would use the drive's root, where users may not write. */
FILE *system_scratch_file(void) {
    char folder[PATH_ROOM], name[PATH_ROOM];
    errno = EACCES;
    return GetTempPathA(PATH_ROOM, folder) && GetTempFileNameA(folder, "shl", 0, name) ? fopen(name, "w+bD") : NULL;
}

bool system_follow_links(const char *path, char target[PATH_ROOM]) {
    const DWORD kind = GetFileAttributesA(path);
    DWORD length = 0;
    if (kind != INVALID_FILE_ATTRIBUTES && kind & FILE_ATTRIBUTE_REPARSE_POINT) {
        HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
        length = GetFinalPathNameByHandleA(file, target, PATH_ROOM, 0);
        CloseHandle(file);
    }
    return length ? length < PATH_ROOM : snprintf(target, PATH_ROOM, "%s", path) < PATH_ROOM;
}

size_t system_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length && !strchr("\\/:", path[length - 1])) length--;
    return length;
}

/* A new file takes its folder's permissions. */
FILE *system_create_for(const char *target, char *name) {
    (void)target;
    HANDLE file;
    DWORD number = GetCurrentProcessId();
    do {
        sprintf(name + strlen(name) - 6, "%06lx", number++ & 0xFFFFFF);
        file = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, NULL, CREATE_NEW, 0, NULL);
    } while (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_EXISTS);
    if (file != INVALID_HANDLE_VALUE) return fdopen(_open_osfhandle((intptr_t)file, _O_BINARY), "w+b");
    errno = GetLastError() == ERROR_PATH_NOT_FOUND ? ENOENT : GetLastError() == ERROR_DISK_FULL ? ENOSPC : EACCES;
    return NULL;
}

/* The usual failure is a file that is open in a spreadsheet. */
bool system_rename(const char *from, const char *to) {
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)) return true;
    errno = GetLastError() == ERROR_INVALID_NAME ? ENOENT : EBUSY;
    return false;
}
