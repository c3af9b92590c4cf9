/* PNG files, through libpng's simplified interface. */
#include "picture.h"

#include "lesson.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PIXELS = 100000000 };

static int is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

picture read_picture(const char *path, const char *before, const char *after) {
    if (is_same_file(path, before) || is_same_file(path, after))
        fail("%s would be overwritten, since this program writes %s and %s: rename it first", path, before, after);

    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path)) fail("cannot read %s as a PNG: %s", path, png.message);
    picture image = {png.height, png.width, NULL};
    if (image.height * image.width > MOST_PIXELS)
        fail("%s has %u x %u pixels, and the limit is %d in all", path, png.width, png.height, MOST_PIXELS);

    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* or 16-bit files would be taken as linear, and come out too light */
    image.pixels = allocate(image.height * image.width, sizeof *image.pixels);
    if (!png_image_finish_read(&png, NULL, image.pixels, 0, NULL))
        fail("cannot read %s, which is damaged or cut short: %s", path, png.message);
    return image;
}

void write_picture(const char *path, picture image) {
    char temporary[FILENAME_MAX];
    snprintf(temporary, sizeof temporary, "%s.%ld.part", path, (long)getpid());
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image.width,
                     .height = (png_uint_32)image.height,
                     .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, temporary, 0, image.pixels, 0, NULL))
        fail("cannot write %s: %s", path, png.message);
    if (rename(temporary, path)) {
        const int cause = errno;
        remove(temporary);
        fail("cannot write %s: %s", path, strerror(cause));
    }
}
