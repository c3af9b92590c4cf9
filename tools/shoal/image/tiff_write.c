/* Pages are written uncompressed and in strips, which is the form that every reader takes. */
#include <stdlib.h>

#include "../layout.h"
#include "../report.h"
#include "formats.h"
#include "image.h"
#include "tiff_file.h"

enum { MOST_PAGES = 1 << 20 }; /* libtiff reads no more */

int tiff_check(const char *path, const result *array) {
    TRY(image_check(path, "TIFF", array));
    const image image = image_of_array(array);
    if (image.pages <= MOST_PAGES && image.channels <= UINT16_MAX) return 0;
    return fail_to_hold(path, "TIFF", array, "the limits are 1048576 pages and 65535 channels: write a .npy file");
}

static int sample_format(shoal_type type) {
    switch (type_letter(type)) {
    case 'i': return SAMPLEFORMAT_INT;
    case 'f': return SAMPLEFORMAT_IEEEFP;
    case 'c': return SAMPLEFORMAT_COMPLEXIEEEFP;
    default: return SAMPLEFORMAT_UINT;
    }
}

/* Channels are named as PNG names them, so that a picture looks the same in both. */
static bool describe_channels(TIFF *tiff, const image *image) {
    static uint16_t unspecified[UINT16_MAX], alpha[] = {EXTRASAMPLE_UNASSALPHA};
    const bool is_picture = image->channels <= MOST_COLOUR_CHANNELS && type_letter(image->type) != 'c';
    const bool is_colour = is_picture && image->channels >= 3;
    const int extras = (int)image->channels - (is_colour ? 3 : 1);
    return TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, (int)image->channels) &&
           TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
           TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, is_colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK) &&
           (!extras || TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, extras, is_picture ? alpha : unspecified));
}

static bool describe_page(TIFF *tiff, const image *image) {
    const int bits = image->type == SHOAL_BOOL ? 1 : 8 * (int)shoal_type_size(image->type);
    return TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)image->columns) &&
           TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)image->rows) &&
           TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)image_band_rows(image)) &&
           TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, sample_format(image->type)) && describe_channels(tiff, image);
}

/* Packs rows of bools in place, eight to a byte and each row from a new byte. Returns the bytes that are left. */
static int64_t pack_bools(uint8_t *band, int64_t rows, int64_t length) {
    uint8_t *to = band;
    for (const uint8_t *row = band; row < band + rows * length; row += length)
        for (int64_t k = 0; k < length; k += 8) {
            unsigned bits = 0;
            for (int64_t at = k; at < k + 8; at++) bits = bits << 1 | (at < length && row[at]);
            *to++ = (uint8_t)bits;
        }
    return to - band;
}

static int write_page(tiff_file *file, const image *image, const result *array, int64_t page, void *band) {
    if (!describe_page(file->tiff, image)) return tiff_fail_write(file);
    const int64_t band_rows = image_band_rows(image), row_bytes = image_row_bytes(image);
    for (int64_t first = 0; first < image->rows; first += band_rows) {
        const int64_t rows = image->rows - first < band_rows ? image->rows - first : band_rows;
        TRY(image_get_rows(image, array, page * image->rows + first, rows, band));
        const int64_t bytes = image->type == SHOAL_BOOL ? pack_bools(band, rows, row_bytes) : rows * row_bytes;
        if (TIFFWriteEncodedStrip(file->tiff, (uint32_t)(first / band_rows), band, (tmsize_t)bytes) < 0)
            return tiff_fail_write(file);
    }
    return TIFFWriteDirectory(file->tiff) && !file->stream_error ? 0 : tiff_fail_write(file);
}

/* Offsets have 32 bits outside BigTIFF, which fewer programs read. Each page's tags are allowed for generously. */
static bool needs_bigtiff(const image *image) {
    const int64_t strips = image->rows / image_band_rows(image) + 1, tags = 512 + 8 * (strips + image->channels);
    return image->pages * (image->rows * image_row_bytes(image) + tags) > UINT32_MAX;
}

int tiff_write(open_file to, const result *array) {
    if (fseek(to.stream, 0, SEEK_SET))
        return fail("cannot write %s: a TIFF file is not written in order, so it cannot go into a pipe", to.path);
    const image image = image_of_array(array);
    void *band = calloc((size_t)image_band_rows(&image), (size_t)image_row_bytes(&image));
    if (!band) return fail_memory();
    tiff_file file = {.file = to};
    int status = tiff_open(&file, needs_bigtiff(&image) ? "w8" : "w") ? 0 : tiff_fail_write(&file);
    for (int64_t page = 0; page < image.pages && !status; page++) status = write_page(&file, &image, array, page, band);
    tiff_close(&file);
    free(band);
    return status;
}
