#include "format.h"

#include <string.h>
#include <strings.h>

#include "image/formats.h"
#include "npy.h"
#include "plot/plot.h"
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

static const char *const table_extensions[] = {".csv", ".tsv", ".txt", ".lvm"};
enum { TABLE_COUNT = sizeof table_extensions / sizeof *table_extensions };

bool has_extension(const char *path, const char *extension) {
    const char *last = strrchr(path, '.');
    return last && strcasecmp(last, extension) == 0;
}

bool is_table_name(const char *path) {
    for (int k = 0; k < TABLE_COUNT; k++)
        if (has_extension(path, table_extensions[k])) return true;
    return false;
}

static bool serves(const format *format, direction direction) {
    return direction == READING ? format->read != NULL : format->write || format->draw;
}

const format *format_find(const char *path, direction direction) {
    for (int k = 0; k < FORMAT_COUNT; k++)
        if (serves(&formats[k], direction) && has_extension(path, formats[k].extension)) return &formats[k];
    return NULL;
}

const char *format_list(direction direction) {
    static char list[16 * (FORMAT_COUNT + TABLE_COUNT)];
    char *end = list;
    for (int k = 0; k < FORMAT_COUNT; k++)
        if (serves(&formats[k], direction)) end += sprintf(end, ", %s", formats[k].extension);
    for (int k = 0; k < TABLE_COUNT && direction == READING; k++) end += sprintf(end, ", %s", table_extensions[k]);
    return list + strlen(", ");
}

int write_bytes(open_file to, const void *bytes, size_t count) {
    return fwrite(bytes, 1, count, to.stream) == count ? 0 : fail_file("write", to.path);
}
