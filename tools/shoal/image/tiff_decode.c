/* A page is decoded a band at a time: one strip, or one row of tiles, with all its channels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../layout.h"
#include "../report.h"
#include "tiff_page.h"

static float widen_half(uint16_t half) {
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                      : ldexpf((float)fraction, -24);
    return half >> 15 ? -size : size;
}

/* libtiff gives samples of 16 and 24 bits this machine's byte order. Other odd widths run on, high bit first. */
static uint32_t take_sample(const uint8_t *row, int64_t k, int bits) {
    const int64_t first = k * bits / 8, end = ((k + 1) * bits + 7) / 8;
    const bool is_reversed = bits % 8 == 0 && !HOST_IS_BIG_ENDIAN;
    uint64_t window = 0;
    for (int64_t at = first; at < end; at++) window = window << 8 | row[is_reversed ? first + end - 1 - at : at];
    return (uint32_t)(window >> (8 * end - (k + 1) * bits) & ((UINT64_C(1) << bits) - 1));
}

/* Stores a sample that is narrower than its type. */
static void widen_sample(uint32_t sample, int bits, shoal_type type, void *to) {
    const uint32_t sign = UINT32_C(1) << (bits - 1), extended = (sample ^ sign) - sign;
    switch (type) {
    case SHOAL_FLOAT32: *(float *)to = widen_half((uint16_t)sample); break;
    case SHOAL_INT32: *(uint32_t *)to = extended; break;
    case SHOAL_INT16: *(uint16_t *)to = (uint16_t)extended; break;
    case SHOAL_INT8: *(uint8_t *)to = (uint8_t)extended; break;
    case SHOAL_UINT32: *(uint32_t *)to = sample; break;
    case SHOAL_UINT16: *(uint16_t *)to = (uint16_t)sample; break;
    default: *(uint8_t *)to = (uint8_t)sample; break;
    }
}

/* Copies the first pixels of one of a block's rows. */
static void place_row(const tiff_page *page, const uint8_t *from, int64_t columns, char *to) {
    const image *image = &page->image;
    const size_t size = shoal_type_size(image->type), step = page->is_planar ? (size_t)image->channels * size : size;
    const int64_t count = page->is_planar ? columns : columns * image->channels;
    if ((size_t)page->bits < 8 * size)
        for (int64_t k = 0; k < count; k++, to += step)
            widen_sample(take_sample(from, k, page->bits), page->bits, image->type, to);
    else if (step == size)
        memcpy(to, from, (size_t)count * size);
    else
        for (int64_t k = 0; k < count; k++, to += step, from += size) memcpy(to, from, size);
}

typedef struct decoder {
    tiff_file *file;
    const tiff_page *page;
    uint8_t *block;
    char *band;
} decoder;

static int read_block(const decoder *decoder, uint32_t row, uint32_t column, uint16_t plane, int64_t rows) {
    tiff_file *file = decoder->file;
    TIFF *tiff = file->tiff;
    const tmsize_t bytes = (tmsize_t)(rows * tiff_page_block_row_bytes(decoder->page));
    const bool is_tiled = TIFFIsTiled(tiff);
    const uint32_t block = is_tiled ? TIFFComputeTile(tiff, column, row, 0, plane) : TIFFComputeStrip(tiff, row, plane);

    /* libtiff would take whatever lies there for the pixels that an uncompressed block lacks. */
    const uint64_t least = decoder->page->compression == COMPRESSION_NONE ? (uint64_t)bytes : 1;
    if (!TIFFGetStrileOffset(tiff, block) || TIFFGetStrileByteCount(tiff, block) < least)
        return fail("%s is damaged or sparse: a part of page %lld is missing: " IMAGE_CURE, file->file.path,
                    (long long)decoder->page->number);

    *file->message = 0;
    const tmsize_t found = (is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, block, decoder->block, bytes);
    return found == bytes && !*file->message ? 0 : tiff_fail_read(file, decoder->page->number);
}

static int read_band(const decoder *decoder, int64_t first, int64_t rows) {
    const tiff_page *page = decoder->page;
    const image *image = &page->image;
    const int64_t size = (int64_t)shoal_type_size(image->type), planes = page->is_planar ? image->channels : 1;
    const int64_t stored_rows = TIFFIsTiled(decoder->file->tiff) ? page->block_rows : rows;
    for (int64_t plane = 0; plane < planes; plane++)
        for (int64_t column = 0; column < image->columns; column += page->block_columns) {
            TRY(read_block(decoder, (uint32_t)first, (uint32_t)column, (uint16_t)plane, stored_rows));
            char *corner = decoder->band + (column * image->channels + plane) * size;
            for (int64_t row = 0; row < rows; row++)
                place_row(page, decoder->block + row * tiff_page_block_row_bytes(page),
                          smaller(page->block_columns, image->columns - column), corner + row * image_row_bytes(image));
        }
    return 0;
}

int tiff_page_decode(tiff_file *file, const tiff_page *page, shoal_array *array, int64_t first_row) {
    const image *image = &page->image;
    const int64_t band_rows = smaller(page->block_rows, image->rows);
    const int64_t stored_rows = TIFFIsTiled(file->tiff) ? page->block_rows : band_rows;
    const decoder decoder = {file, page, calloc((size_t)stored_rows, (size_t)tiff_page_block_row_bytes(page)),
                             calloc((size_t)band_rows, (size_t)image_row_bytes(image))};
    int status = decoder.block && decoder.band ? 0 : fail_memory();
    for (int64_t first = 0; first < image->rows && !status; first += band_rows) {
        const int64_t rows = smaller(band_rows, image->rows - first);
        status = read_band(&decoder, first, rows);
        if (!status) status = image_put_rows(image, array, first_row + first, rows, decoder.band);
    }
    free(decoder.block);
    free(decoder.band);
    return status;
}
