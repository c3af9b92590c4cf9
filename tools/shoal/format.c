#include "format.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "image_formats.h"
#include "npy.h"
#include "plot.h"
#include "print.h"
#include "report.h"

static const format formats[] = {
    {".npy", .read = npy_read, .write = npy_write},
    {".csv", .write = print_array},
    {".txt", .write = print_array},
    {".png", .read = png_read, .write = png_write, .check = png_check},
    {".tif", .read = tiff_read, .write = tiff_write, .check = tiff_check},
    {".tiff", .read = tiff_read, .write = tiff_write, .check = tiff_check},
    {".svg", .draw = plot_draw, .check = plot_check},
};
enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

static bool serves(const format *format, direction direction) {
    return direction == READING ? format->read != NULL : format->write || format->draw;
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
