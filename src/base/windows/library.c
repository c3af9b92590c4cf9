/* DLLs. None is ever looked for in the current folder. */
#include <stdio.h>
#include <string.h>

#include "base/system.h"
#include "base/windows/wide.h"

static _Thread_local char problem[512];

static HMODULE module_at(const void *address, DWORD hold) {
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | hold, address, &module);
    return module;
}

static const char OWN_MARK;

/* Worker threads and drivers outlive a FreeLibrary, so shoal.dll stays mapped. */
__attribute__((constructor)) static void stay_loaded(void) { module_at(&OWN_MARK, GET_MODULE_HANDLE_EX_FLAG_PIN); }

static void explain(const char *name, DWORD code, bool exists) {
    if (code == ERROR_MOD_NOT_FOUND)
        snprintf(problem, sizeof problem, "%s %s", name,
                 exists ? "needs a DLL that is not beside it" : "was not found");
    else if (code == ERROR_BAD_EXE_FORMAT)
        snprintf(problem, sizeof problem, "%s is not a %d-bit DLL", name, 8 * (int)sizeof(void *));
    else
        snprintf(problem, sizeof problem, "%s failed with Windows' error %lu", name, code);
}

/* Windows would show a dialogue box for some failures. */
static void *load(const wchar_t *file, DWORD places, const char *name) {
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library = LoadLibraryExW(file, NULL, places | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const DWORD code = GetLastError();
    SetThreadErrorMode(mode, NULL);
    if (!library) explain(name, code, places && GetFileAttributesW(file) != INVALID_FILE_ATTRIBUTES);
    return library;
}

static void *open_path(const char *path) {
    wide_text full = {0};
    GetFullPathNameW(wide_of(path).string, WIDE_LENGTH, full.string, NULL);
    return load(full.string, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, path);
}

static bool find_beside(const void *address, const char *name, text *path) {
    wide_text file = {0};
    GetModuleFileNameW(module_at(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT), file.string, WIDE_LENGTH);
    wchar_t *slash = wcsrchr(file.string, '\\');
    if (slash) *slash = 0;
    text_add_wide(path, file.string);
    text_print(path, "\\%s", name);
    return GetFileAttributesW(wide_of(text_string(path)).string) != INVALID_FILE_ATTRIBUTES;
}

/* A bare name is looked for among the DLLs in use, beside the program, in Windows' folder, beside shoal, and on PATH.
 */
void *library_open(const char *name) {
    if (path_has_folder(name)) return open_path(name);
    void *library = load(wide_of(name).string, 0, name);
    text beside = {0}, on_path = {0};
    if (!library && find_beside(&OWN_MARK, name, &beside)) library = open_path(text_string(&beside));
    if (!library && path_search(name, &on_path)) library = open_path(text_string(&on_path));
    text_free(&beside);
    text_free(&on_path);
    return library;
}

static void *open_beside(const void *address, const char *name) {
    text path = {0};
    find_beside(address, name, &path);
    void *library = open_path(text_string(&path));
    text_free(&path);
    return library;
}

void *library_open_beside(const void *pointer, const char *name) {
    void *address;
    memcpy(&address, pointer, sizeof address);
    return open_beside(address, name);
}

void *library_open_own(const char *name) { return open_beside(&OWN_MARK, name); }

const char *library_error(void) { return problem; }

bool library_function(void *library, const char *name, void *pointer) {
    const FARPROC address = GetProcAddress(library, name);
    memcpy(pointer, &address, sizeof address);
    if (!address) snprintf(problem, sizeof problem, "it has no function %s", name);
    return address != NULL;
}
