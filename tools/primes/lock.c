#include "lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"

static const double nap_seconds = 0.01;

static bool still_has_name(int file, const char *path) {
    struct stat opened, named;
    return !fstat(file, &opened) && !stat(path, &named) && opened.st_ino == named.st_ino;
}

int lock_open(const char *path, double patience_seconds) {
    const double deadline = clock_seconds() + patience_seconds;
    do {
        const int file = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        if (file < 0) return -1;
        /* Any other error means a file system with no locks, where work must go on without. */
        const bool is_held = flock(file, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
        if (!is_held && still_has_name(file, path)) return file;
        close(file);
        clock_sleep(nap_seconds);
    } while (clock_seconds() < deadline);
    errno = EWOULDBLOCK;
    return -1;
}
