#include "outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"
#include "progress.h"
#include "stop.h"

enum { MOST_WAITING = 1 << 16 };

static const char *name_of(const outlet *outlet) { return outlet->path ? outlet->path : "standard output"; }
static const char *path_of(const outlet *outlet) { return outlet->path ? outlet->path : "/dev/stdout"; }

int outlet_open(outlet *outlet, const char *path) {
    *outlet = (struct outlet){.path = path, .descriptor = path ? -1 : STDOUT_FILENO};
    struct stat about;
    if (path) TRY(file_check_appendable(path));
    if (!path && fstat(STDOUT_FILENO, &about)) return fail_file("write", name_of(outlet));
    const bool is_new = path && stat(path, &about);
    outlet->is_file = is_new || (S_ISREG(about.st_mode) && !access(path_of(outlet), R_OK));
    return 0;
}

void outlet_close(outlet *outlet) {
    if (outlet->path && outlet->descriptor >= 0) close(outlet->descriptor);
    bytes_free(&outlet->waiting);
}

static int open_to_append(outlet *outlet) {
    if (outlet->descriptor < 0)
        outlet->descriptor = open(path_of(outlet), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return outlet->descriptor < 0 ? fail_file("write", name_of(outlet)) : 0;
}

static int write_all(outlet *outlet, const char *text, size_t length) {
    TRY(open_to_append(outlet));
    while (length) {
        const ssize_t written = write(outlet->descriptor, text, length);
        if (written >= 0) {
            text += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN || errno == EINTR) {
            poll(&(struct pollfd){outlet->descriptor, POLLOUT, 0}, 1, -1);
        } else {
            return errno == EPIPE ? stop_for(SIGPIPE) : fail_file("write", name_of(outlet));
        }
    }
    return 0;
}

static bool ends_in_mid_line(const outlet *outlet) {
    const uint64_t size = outlet_size(outlet);
    FILE *file = size ? outlet_read_back(outlet, size - 1) : NULL;
    if (!file) return false;
    const int last = getc(file);
    fclose(file);
    return last != '\n';
}

void outlet_add(outlet *outlet, const char *text, size_t length) {
    bytes_add(&outlet->waiting, text, length);
    if (outlet->waiting.size >= MOST_WAITING) outlet_flush(outlet);
}

int outlet_flush(outlet *outlet) {
    if (outlet->waiting.size && !outlet->status) {
        progress_clear();
        if (outlet->descriptor < 0 && ends_in_mid_line(outlet)) outlet->status = write_all(outlet, "\n", 1);
        if (!outlet->status) outlet->status = write_all(outlet, outlet->waiting.data, outlet->waiting.size);
    }
    outlet->waiting.size = 0;
    return outlet->status;
}

int outlet_sync(outlet *outlet) {
    TRY(outlet_flush(outlet));
    if (!outlet->is_file || outlet->descriptor < 0 || !fsync(outlet->descriptor) || errno == EINVAL) return 0;
    return fail_file("write", name_of(outlet));
}

int outlet_mend(outlet *outlet, const char *rest, size_t length) { return write_all(outlet, rest, length); }

uint64_t outlet_size(const outlet *outlet) {
    struct stat about;
    return outlet->is_file && !stat(path_of(outlet), &about) ? (uint64_t)about.st_size : 0;
}

FILE *outlet_read_back(const outlet *outlet, uint64_t start) {
    FILE *file = outlet->is_file ? fopen(path_of(outlet), "re") : NULL;
    if (file) fseeko(file, (off_t)start, SEEK_SET);
    return file;
}
