/* Running programs on Windows. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/windows/wide.h"

/* Only an .exe is run, since Windows would pass a batch file to a shell. */
static bool find_program(const char *name, text *path) {
    const char *extension = strrchr(name, '.');
    text file = {0};
    text_print(&file, "%s%s", name, extension && _stricmp(extension, ".exe") == 0 ? "" : ".exe");
    if (path_has_folder(name)) text_add(path, text_string(&file));
    const bool is_found = path_has_folder(name) || path_search(text_string(&file), path);
    text_free(&file);
    errno = ENOENT;
    return is_found;
}

/* A program splits its own command line. Backslashes are plain there, unless a quotation mark follows them. */
static void add_quoted(text *line, const char *argument) {
    text_add(line, line->length ? " \"" : "\"");
    for (const char *c = argument; *c; c++) {
        const char after_slashes = c[strspn(c, "\\")];
        if (!after_slashes || after_slashes == '"') text_add(line, "\\");
        text_add_bytes(line, c, 1);
    }
    text_add(line, "\"");
}

/* The child inherits its two streams and none of the host's other handles, and has no console window. */
static bool start(const char *program, const char *line, HANDLE streams[2], PROCESS_INFORMATION *child) {
    SIZE_T bytes = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &bytes);
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = streams[0],
                                              .hStdOutput = streams[1],
                                              .hStdError = streams[1]},
                              .lpAttributeList = malloc(bytes)};
    wide_text changeable_line = wide_of(line);
    const bool has_list =
        startup.lpAttributeList && InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &bytes);
    const bool has_started =
        has_list &&
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams,
                                  2 * sizeof *streams, NULL, NULL) &&
        CreateProcessW(wide_of(program).string, changeable_line.string, NULL, NULL, TRUE,
                       CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL, &startup.StartupInfo, child);
    if (!has_started) fail_with_errno();
    if (has_list) DeleteProcThreadAttributeList(startup.lpAttributeList);
    free(startup.lpAttributeList);
    return has_started;
}

static bool run_line(const char *program, const char *line, text *output, bool *succeeded) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE printed, streams[2];
    if (!CreatePipe(&printed, &streams[1], &inherited, 0)) return fail_with_errno();
    streams[0] =
        CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, NULL);
    PROCESS_INFORMATION child;
    const bool has_started = start(program, line, streams, &child);
    CloseHandle(streams[0]);
    CloseHandle(streams[1]);
    if (!has_started) {
        CloseHandle(printed);
        return false;
    }
    read_and_close(printed, output);
    DWORD status = 1;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    *succeeded = status == 0;
    return true;
}

bool process_run(const char *const *arguments, text *output, bool *succeeded) {
    text program = {0}, line = {0};
    bool has_run = find_program(arguments[0], &program);
    add_quoted(&line, text_string(&program));
    while (*++arguments) add_quoted(&line, *arguments);
    has_run = has_run && !line.failed && run_line(text_string(&program), line.bytes, output, succeeded);
    text_free(&program);
    text_free(&line);
    return has_run;
}
