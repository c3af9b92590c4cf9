/* libpng leaves a failed call by longjmp, so whatever must be freed is in the writer. */
#include <png.h>
#include <stdlib.h>

#include "../layout.h"
#include "../report.h"
#include "formats.h"
#include "image.h"
#include "shades.h"

typedef struct writer {
    open_file to;
    const result *array;
    image image; /* as it is read from the array, which is as doubles if it is scaled */
    bool is_scaled;
    census census; /* if it is scaled */
    png_structp png;
    png_infop info;
    void *band;
} writer;

int png_check(const char *path, const result *array) {
    TRY(image_check(path, "PNG", array));
    if (type_letter(array->type) == 'c')
        return fail_to_hold(path, "PNG", array,
                            "it is complex: take its abs, real, imag or angle, or write a .tif file");
    const image image = image_of_array(array);
    if (image.pages == 1 && image.channels <= MOST_COLOUR_CHANNELS) return 0;
    return fail_to_hold(path, "PNG", array,
                        "it is not one image of 1 to 4 channels: take one page, as in a[0], or write a .tif file");
}

static void stop(png_structp png, png_const_charp message) {
    const writer *writer = png_get_error_ptr(png);
    if (ferror(writer->to.stream))
        report_file_error("write", writer->to.path);
    else
        report("cannot write %s (%s): write a .tif or .npy file", writer->to.path, message);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message) { (void)png, (void)message; }

static void write_header(const writer *writer) {
    static const int colour_types[MOST_COLOUR_CHANNELS] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                                           PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const image *image = &writer->image;
    const int bits = image->type == SHOAL_BOOL ? 1 : image->type == SHOAL_UINT16 ? 16 : 8;
    png_structp png = writer->png;
    png_init_io(png, writer->to.stream);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, writer->info, (png_uint_32)image->columns, (png_uint_32)image->rows, bits,
                 colour_types[image->channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, 2); /* measurements are noisy, and gain little from the slower levels */
    png_write_info(png, writer->info);
    png_set_packing(png);
    if (!HOST_IS_BIG_ENDIAN) png_set_swap(png);
}

static int write_rows(writer *writer) {
    const image *image = &writer->image;
    const int64_t band_rows = image_band_rows(image), row_bytes = image_row_bytes(image);
    writer->band = calloc((size_t)band_rows, (size_t)row_bytes);
    if (!writer->band) return fail_memory();
    for (int64_t first = 0; first < image->rows; first += band_rows) {
        const int64_t count = smaller(image->rows - first, band_rows);
        TRY(image_get_rows(image, writer->array, first, count, writer->band));
        for (int64_t k = 0; k < count; k++) {
            void *row = (char *)writer->band + k * row_bytes;
            if (writer->is_scaled) shades_replace(&writer->census, row, image->columns * image->channels);
            png_write_row(writer->png, row);
        }
    }
    return 0;
}

static int write_image(writer *writer) {
    if (setjmp(png_jmpbuf(writer->png))) return JOB_FAILED;
    write_header(writer);
    TRY(write_rows(writer));
    png_write_end(writer->png, NULL);
    return 0;
}

/* PNG has one-bit samples only for grey. */
static bool is_kept_exactly(const image *image) {
    return image->type == SHOAL_UINT8 || image->type == SHOAL_UINT16 ||
           (image->type == SHOAL_BOOL && image->channels == 1);
}

int png_write(open_file to, const result *array) {
    writer writer = {.to = to, .array = array, .image = image_of_array(array)};
    writer.is_scaled = !is_kept_exactly(&writer.image);
    if (writer.is_scaled) {
        writer.image.type = SHOAL_FLOAT64;
        TRY(reals_census(array, &writer.census));
    }
    writer.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &writer, stop, ignore);
    writer.info = png_create_info_struct(writer.png);
    const int status = writer.info ? write_image(&writer) : fail_memory();
    png_destroy_write_struct(&writer.png, &writer.info);
    free(writer.band);
    if (!status && writer.is_scaled) shades_report(to.path, array->type, &writer.census);
    return status;
}
