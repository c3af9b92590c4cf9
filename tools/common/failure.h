/* How the programs fail: a function says why on standard error, then returns the exit status. Each program has its own
   `report`, which takes printf's arguments, and `report_file_error`. */
#ifndef COMMON_FAILURE_H
#define COMMON_FAILURE_H

#include <errno.h>

#include <shoal/core.h>

enum { JOB_FAILED = 1, WRONG_USAGE = 2 };

/* To MinGW's gcc, plain `printf` means Microsoft's formats, where the command is linked with C99's. */
#ifdef __clang__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#endif

#define fail(...) (report(__VA_ARGS__), JOB_FAILED)
#define fail_usage(...) (report(__VA_ARGS__), WRONG_USAGE)
#define fail_memory() fail("the host is out of memory")
#define fail_library() fail("%s", shoal_error())

/* For errno, met in trying to "read" or "write" a file. */
#define fail_file(verb, path) (report_file_error(verb, path), JOB_FAILED)

#define TRY(call)                  \
    do {                           \
        const int failed = (call); \
        if (failed) return failed; \
    } while (0)

/* What follows strerror's words; it may be empty. */
static inline const char *cure_for_file_error(int error) {
    switch (error) {
    case ENOENT:
    case ENOTDIR: return ": check the name and its folder";
    case EISDIR: return ": name a file, not a folder";
    case EACCES:
    case EROFS: return ": check the permissions of the file and its folder";
    case EBUSY: return ": close it in the program that has it open";
#ifdef EDQUOT
    case EDQUOT:
#endif
    case ENOSPC: return ": free some space, or write elsewhere";
    case EFBIG: return ": raise `ulimit -f`, or write to another file system";
    default: return "";
    }
}

#endif
