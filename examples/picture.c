/* PNG files, through libpng. */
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

static void refuse(png_structp png, const char *cause) {
    fail("%s is not a PNG, or is damaged or cut short: %s", (const char *)png_get_error_ptr(png), cause);
}

/* libpng's one-call reader, png_image_finish_read, garbles files that are both 16-bit and interlaced. */
picture read_picture(const char *path, const char *before, const char *after) {
    if (is_same_file(path, before) || is_same_file(path, after))
        fail("%s would be overwritten, since this program writes %s and %s: rename it first", path, before, after);

    FILE *file = fopen(path, "rb");
    if (!file) fail("cannot open %s: %s", path, strerror(errno));
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, refuse, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info) fail("cannot start libpng");
    png_init_io(png, file);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* no metadata, so no warnings about it */
    png_read_info(png, info);
    picture image = {png_get_image_height(png, info), png_get_image_width(png, info), NULL};
    if (image.height * image.width > MOST_PIXELS)
        fail("%s has %d x %d pixels, and the limit is %d in all", path, (int)image.width, (int)image.height,
             MOST_PIXELS);

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    image.pixels = allocate(image.height * image.width, sizeof *image.pixels);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (int64_t y = 0; y < image.height; y++) png_read_row(png, image.pixels[y * image.width], NULL);
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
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
