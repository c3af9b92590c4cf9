/* Preloaded, it kills the process just before its Nth change to a file, where KILL_AT is N. A write is then half done.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static long left;

__attribute__((constructor)) static void start(void) {
    const char *setting = getenv("KILL_AT");
    left = setting ? strtol(setting, NULL, 10) : 0;
    unsetenv("LD_PRELOAD"); /* the compiler is left alone */
}

static bool is_due(void) { return --left == 0; }

static void pass(void) {
    if (is_due()) raise(SIGKILL);
}

ssize_t write(int file, const void *data, size_t size) {
    struct stat about;
    if (fstat(file, &about) || !S_ISREG(about.st_mode) || !is_due()) return syscall(SYS_write, file, data, size);
    syscall(SYS_write, file, data, size / 2);
    return raise(SIGKILL);
}

/* A kill does not lose what is on its way to the disk, so there is no need to wait. */
int fsync(int file) {
    (void)file;
    pass();
    return 0;
}

int ftruncate(int file, off_t size) {
    pass();
    return (int)syscall(SYS_ftruncate, file, size);
}

int rename(const char *from, const char *to) {
    pass();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int link(const char *from, const char *to) {
    pass();
    return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int unlink(const char *path) {
    pass();
    return unlinkat(AT_FDCWD, path, 0);
}
