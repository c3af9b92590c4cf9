#include "../system.h"

#include <iconv.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void system_start(void) {}

double system_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool system_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

size_t system_decode_utf16(char *from, size_t length, char *to, size_t room) {
    iconv_t converter = iconv_open("UTF-8", *from == '\xFE' ? "UTF-16BE" : "UTF-16LE");
    if (converter == (iconv_t)-1) return 0;
    size_t left = room;
    iconv(converter, &from, &length, &to, &left);
    iconv_close(converter);
    return length ? 0 : room - left;
}

FILE *system_scratch_file(void) { return tmpfile(); }

bool system_follow_links(const char *path, char target[PATH_ROOM]) {
    char *real = realpath(path, NULL);
    const bool fits = snprintf(target, PATH_ROOM, "%s", real ? real : path) < PATH_ROOM;
    free(real);
    return fits;
}

size_t system_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static mode_t permissions_for(const char *target) {
    struct stat old;
    if (stat(target, &old) == 0) return old.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

FILE *system_create_for(const char *target, char *name) {
    const int descriptor = mkstemp(name);
    if (descriptor < 0) return NULL;
    fchmod(descriptor, permissions_for(target)); /* a file system that has none may refuse, which does no harm */
    FILE *stream = fdopen(descriptor, "w+b");
    if (stream) return stream;
    close(descriptor);
    unlink(name);
    return NULL;
}

bool system_rename(const char *from, const char *to) { return rename(from, to) == 0; }

static void (*clearing_up)(void);

static void clear_up_and_stop(int signal_number) {
    clearing_up();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* What the caller chose to ignore, as nohup does, stays so. */
void system_on_interruption(void (*clear_up)(void)) {
    clearing_up = clear_up;
    const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    for (size_t k = 0; k < sizeof signals / sizeof *signals; k++)
        if (signal(signals[k], clear_up_and_stop) == SIG_IGN) signal(signals[k], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* the write then fails, and is reported */
}
