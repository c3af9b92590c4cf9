/* libpng leaves a failed call by longjmp, so whatever must be freed is in the reader. */
#include <png.h>
#include <stdlib.h>

#include "../layout.h"
#include "../report.h"
#include "formats.h"
#include "image.h"

enum { SIGNATURE_BYTES = 8 };

typedef struct reader {
    open_file from;
    int64_t file_size;
    png_structp png;
    png_infop info;
    png_bytep band;
} reader;

static void stop(png_structp png, png_const_charp message) {
    const reader *reader = png_get_error_ptr(png);
    if (ferror(reader->from.stream))
        report_file_error("read", reader->from.path);
    else if (feof(reader->from.stream))
        report("%s is cut short: " IMAGE_CURE, reader->from.path);
    else
        report("%s is damaged (%s): " IMAGE_CURE, reader->from.path, message);
    png_longjmp(png, 1);
}

/* Warnings are about colour profiles, text and the like, which do not touch the values. */
static void ignore(png_structp png, png_const_charp message) { (void)png, (void)message; }

static int read_signature(open_file from) {
    png_byte signature[SIGNATURE_BYTES];
    const size_t found = fread(signature, 1, sizeof signature, from.stream);
    if (ferror(from.stream)) return fail_file("read", from.path);
    if (!png_sig_cmp(signature, 0, found)) return 0;
    return fail("%s is not a PNG file, since it does not start with \\x89PNG: give it the extension of its format, "
                "or save it as PNG",
                from.path);
}

static int read_header(const reader *reader, image *found) {
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_init_io(png, reader->from.stream);
    png_set_sig_bytes(png, SIGNATURE_BYTES);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL", 1); /* marks an animation */
    png_read_info(png, info);

    const int bits = png_get_bit_depth(png, info);
    const bool is_bool = bits == 1 && png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY;
    *found = (image){is_bool      ? SHOAL_BOOL
                     : bits == 16 ? SHOAL_UINT16
                                  : SHOAL_UINT8,
                     1, png_get_image_height(png, info), png_get_image_width(png, info), png_get_channels(png, info)};
    if ((double)found->rows * (double)png_get_rowbytes(png, info) <= DEFLATE_RATIO * (double)reader->file_size)
        return 0;
    return fail("%s is damaged or cut short: it claims %lldx%lld pixels, which its %lld bytes cannot hold: " IMAGE_CURE,
                reader->from.path, (long long)found->rows, (long long)found->columns, (long long)reader->file_size);
}

static int read_rows(reader *reader, const image *image, shoal_array *array) {
    png_structp png = reader->png;
    png_set_packing(png);
    if (!HOST_IS_BIG_ENDIAN) png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);
    png_set_benign_errors(png, 0); /* or a wrong checksum of the pixels would be only a warning */

    /* Each pass over an interlaced image adds to all of it. */
    const int64_t band_rows = passes > 1 ? image->rows : image_band_rows(image), row_bytes = image_row_bytes(image);
    reader->band = calloc((size_t)band_rows, (size_t)row_bytes);
    if (!reader->band) return fail_memory();
    for (int64_t first = 0; first < image->rows; first += band_rows) {
        const int64_t count = smaller(image->rows - first, band_rows);
        for (int pass = 0; pass < passes; pass++)
            for (int64_t row = 0; row < count; row++) png_read_row(png, reader->band + row * row_bytes, NULL);
        TRY(image_put_rows(image, array, first, count, reader->band));
    }
    png_set_benign_errors(png, 1);
    png_read_end(png, NULL);
    return 0;
}

static bool indices_differ_from_colours(const reader *reader) {
    png_colorp palette;
    int count = 0;
    if (png_get_color_type(reader->png, reader->info) == PNG_COLOR_TYPE_PALETTE)
        png_get_PLTE(reader->png, reader->info, &palette, &count);
    for (int k = 0; k < count; k++)
        if (palette[k].red != k || palette[k].green != k || palette[k].blue != k) return true;
    return false;
}

static int read_image(reader *reader, shoal_array **array) {
    if (setjmp(png_jmpbuf(reader->png))) return JOB_FAILED;
    image image;
    TRY(read_header(reader, &image));
    TRY(image_create_array(reader->from.path, &image, array));
    TRY(read_rows(reader, &image, *array));
    if (indices_differ_from_colours(reader)) image_report_palette(reader->from.path);
    png_unknown_chunkp kept;
    if (png_get_unknown_chunks(reader->png, reader->info, &kept))
        report("%s is animated, and only its first image is read: for all of them, save it as TIFF", reader->from.path);
    return 0;
}

int png_read(open_file from, shoal_array **array) {
    reader reader = {.from = from};
    TRY(image_file_size(from, &reader.file_size));
    TRY(read_signature(from));
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, stop, ignore);
    reader.info = png_create_info_struct(reader.png);
    const int status = reader.info ? read_image(&reader, array) : fail_memory();
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    free(reader.band);
    return status;
}
