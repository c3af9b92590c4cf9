#include "tiff_page.h"

#include "../report.h"

/* A tile may be larger than its image, so the array's own size does not bound it. */
enum { LARGEST_TILE_BYTES = 1 << 30 };

static uint16_t short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_field(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* The smallest type that holds every sample. */
static shoal_type find_type(uint16_t sample_format, int bits, bool has_palette) {
    const int steps = (bits > 8) + (bits > 16) + (bits > 32);
    const bool is_integer_width = (bits >= 1 && bits <= 32) || bits == 64;
    switch (sample_format) {
    case SAMPLEFORMAT_VOID:
    case SAMPLEFORMAT_UINT:
        if (bits == 1 && !has_palette) return SHOAL_BOOL;
        return is_integer_width ? (shoal_type)(SHOAL_UINT8 + steps) : SHOAL_NO_TYPE;
    case SAMPLEFORMAT_INT: return is_integer_width ? (shoal_type)(SHOAL_INT8 + steps) : SHOAL_NO_TYPE;
    case SAMPLEFORMAT_IEEEFP:
        return bits == 16 || bits == 32 ? SHOAL_FLOAT32 : bits == 64 ? SHOAL_FLOAT64 : SHOAL_NO_TYPE;
    case SAMPLEFORMAT_COMPLEXIEEEFP:
        return bits == 64 ? SHOAL_COMPLEX64 : bits == 128 ? SHOAL_COMPLEX128 : SHOAL_NO_TYPE;
    default: return SHOAL_NO_TYPE;
    }
}

/* JPEG keeps colour as YCbCr, which is its own affair: its decoder is asked for the RGB that was saved. */
static bool gives_whole_pixels(TIFF *tiff, const tiff_page *page) {
    const uint16_t meaning = short_field(tiff, TIFFTAG_PHOTOMETRIC);
    if (meaning != PHOTOMETRIC_YCBCR) return meaning != PHOTOMETRIC_LOGL && meaning != PHOTOMETRIC_LOGLUV;
    if (page->compression == COMPRESSION_JPEG && !page->is_planar)
        return TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    uint16_t across = 0, down = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
    return across == 1 && down == 1;
}

static int check_kind(const tiff_file *file, const tiff_page *page) {
    const char *path = file->file.path;
    if (!TIFFIsCODECConfigured(page->compression)) {
        const TIFFCodec *codec = TIFFFindCODEC(page->compression);
        return fail("%s has compression %d (%s), which this libtiff lacks: save it with LZW, Deflate or none", path,
                    page->compression, codec ? codec->name : "unknown");
    }
    if (!page->image.type)
        return fail("%s has %d-bit samples of format %d, which no type holds: save it as integers or as 32-bit floats",
                    path, page->bits, short_field(file->tiff, TIFFTAG_SAMPLEFORMAT));
    if (long_field(file->tiff, TIFFTAG_IMAGEDEPTH) > 1)
        return fail("%s keeps a volume in one page: save it with a page for each slice", path);
    if (!gives_whole_pixels(file->tiff, page))
        return fail("%s has subsampled or logarithmic colour: save it as RGB or grey", path);
    return 0;
}

/* The most bytes that a compressed one can stand for, or 0 where there is no useful bound. */
static int best_ratio(uint16_t compression) {
    switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return DEFLATE_RATIO;
    case COMPRESSION_LZW: return 4096;
    default: return 0;
    }
}

static int check_size(const tiff_file *file, const tiff_page *page) {
    const image *image = &page->image;
    const char *path = file->file.path;
    const double bytes = (double)image->rows * (double)image->columns * (double)image->channels * page->bits / 8;
    const int ratio = best_ratio(page->compression);
    if (!image->rows || !image->columns || !image->channels || !page->block_rows || !page->block_columns)
        return fail("%s is damaged: page %lld has no pixels: " IMAGE_CURE, path, (long long)page->number);
    if (ratio && bytes > ratio * (double)file->size)
        return fail("%s is damaged or cut short: page %lld claims %lldx%lld pixels, which the file's %lld bytes cannot "
                    "hold: " IMAGE_CURE,
                    path, (long long)page->number, (long long)image->rows, (long long)image->columns,
                    (long long)file->size);
    if (TIFFIsTiled(file->tiff) &&
        (double)page->block_rows * (double)tiff_page_block_row_bytes(page) > LARGEST_TILE_BYTES)
        return fail("%s has tiles of %lldx%lld pixels, and the limit is 1 GiB each: save it with smaller ones", path,
                    (long long)page->block_rows, (long long)page->block_columns);
    return 0;
}

/* A palette of 16-bit colours in which each index is its own grey changes nothing. */
static bool indices_differ_from_colours(TIFF *tiff, int bits) {
    const uint16_t *red, *green, *blue;
    if (bits != 8 || !TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue)) return true;
    for (int k = 0; k < 256; k++)
        if (red[k] >> 8 != k || green[k] >> 8 != k || blue[k] >> 8 != k) return true;
    return false;
}

int tiff_page_describe(tiff_file *file, int64_t number, tiff_page *page) {
    TIFF *tiff = file->tiff;
    const int bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    const bool is_indexed = short_field(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE, is_tiled = TIFFIsTiled(tiff);
    *page = (tiff_page){
        .number = number,
        .image = {find_type(short_field(tiff, TIFFTAG_SAMPLEFORMAT), bits, is_indexed), 1,
                  long_field(tiff, TIFFTAG_IMAGELENGTH), long_field(tiff, TIFFTAG_IMAGEWIDTH),
                  short_field(tiff, TIFFTAG_SAMPLESPERPIXEL)},
        .bits = bits,
        .compression = short_field(tiff, TIFFTAG_COMPRESSION),
        .is_planar = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
        .has_palette = is_indexed && indices_differ_from_colours(tiff, bits),
        .block_rows = long_field(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
        .block_columns = long_field(tiff, is_tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH),
    };
    TRY(check_kind(file, page));
    return check_size(file, page);
}

int64_t tiff_page_block_row_bytes(const tiff_page *page) {
    return (page->block_columns * (page->is_planar ? 1 : page->image.channels) * page->bits + 7) / 8;
}
