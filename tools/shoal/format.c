#include "format.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "npy.h"
#include "print.h"
#include "report.h"

static const format formats[] = {
    {".npy", npy_read, npy_write},
    {".csv", NULL, print_array},
    {".txt", NULL, print_array},
};
enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

static bool serves(const format *format, direction direction) {
    return direction == READING ? format->read != NULL : format->write != NULL;
}

const format *format_find(const char *path, direction direction) {
    const char *extension = strrchr(path, '.');
    for (int k = 0; k < FORMAT_COUNT && extension; k++)
        if (serves(&formats[k], direction) && strcasecmp(extension, formats[k].extension) == 0) return &formats[k];
    return NULL;
}

const char *format_list(direction direction) {
    static char list[16 * FORMAT_COUNT];
    size_t length = 0;
    for (int k = 0; k < FORMAT_COUNT; k++)
        if (serves(&formats[k], direction))
            length +=
                (size_t)snprintf(list + length, sizeof list - length, "%s%s", length ? ", " : "", formats[k].extension);
    return list;
}

int write_bytes(open_file to, const void *bytes, size_t count) {
    return fwrite(bytes, 1, count, to.stream) == count ? 0 : fail_file("write", to.path);
}
