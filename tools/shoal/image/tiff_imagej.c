#include "tiff_imagej.h"

#include <stdlib.h>
#include <string.h>

#include "../layout.h"
#include "../report.h"

static int64_t claimed_count(TIFF *tiff) {
    static const char signature[] = "ImageJ=", key[] = "\nimages=";
    const char *text = NULL;
    if (!TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text) || strncmp(text, signature, strlen(signature)) != 0)
        return 1;
    const char *entry = strstr(text, key);
    return entry ? strtoll(entry + strlen(key), NULL, 10) : 1;
}

/* tifffile can save a stack likewise, with a description of its own. */
static bool is_truncated_by_tifffile(TIFF *tiff) {
    const char *text = NULL;
    return TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text) && *text == '{' && strstr(text, "\"truncated\": true");
}

/* Whether a page's pixels lie in the file as they do in an array. */
static bool is_plain(TIFF *tiff, const tiff_page *page) {
    const image *image = &page->image;
    if (page->compression != COMPRESSION_NONE || TIFFIsTiled(tiff) || (page->is_planar && image->channels > 1) ||
        (size_t)page->bits != 8 * shoal_type_size(image->type) || page->bits > 64 || type_letter(image->type) == 'c')
        return false;
    const uint64_t start = TIFFGetStrileOffset(tiff, 0), bytes = (uint64_t)page->block_rows * image_row_bytes(image);
    for (uint32_t k = 1; k < TIFFNumberOfStrips(tiff); k++)
        if (TIFFGetStrileOffset(tiff, k) != start + k * bytes) return false;
    return true;
}

/* How many pages would fit between the first one's start and the end of the file. */
static int64_t room_for_pages(const tiff_file *file, const image *image) {
    const uint64_t start = TIFFGetStrileOffset(file->tiff, 0);
    return start > (uint64_t)file->size ? 0 : (file->size - (int64_t)start) / image_row_bytes(image) / image->rows;
}

int tiff_imagej_count(const tiff_file *file, const tiff_page *page, int64_t *count) {
    *count = 1;
    if (is_truncated_by_tifffile(file->tiff))
        report("%s lists only its first page, and is read as one: for a stack, save it without truncate=True",
               file->file.path);
    const int64_t claimed = claimed_count(file->tiff);
    if (claimed <= 1) return 0;
    /* A page that another program took out of a stack keeps the description, and has its list after its pixels. */
    const bool may_go_on =
        is_plain(file->tiff, page) && TIFFCurrentDirOffset(file->tiff) < TIFFGetStrileOffset(file->tiff, 0);
    const int64_t room = may_go_on ? room_for_pages(file, &page->image) : 1;
    if (room >= claimed)
        *count = claimed;
    else if (room > 1)
        return fail("%s is cut short: it has %lld of the %lld images that ImageJ saved: " IMAGE_CURE, file->file.path,
                    (long long)room, (long long)claimed);
    else
        report("%s has only 1 of the %lld images that ImageJ saved, and is read as one", file->file.path,
               (long long)claimed);
    return 0;
}

static void swap_bytes(void *samples, size_t size, tmsize_t count) {
    if (size == 2) TIFFSwabArrayOfShort(samples, count);
    if (size == 4) TIFFSwabArrayOfLong(samples, count);
    if (size == 8) TIFFSwabArrayOfLong8(samples, count);
}

static int read_band(const tiff_file *file, const image *stack, int64_t rows, void *band) {
    const size_t size = shoal_type_size(stack->type), count = (size_t)(rows * stack->columns * stack->channels);
    if (fread(band, size, count, file->file.stream) < count) return fail_file("read", file->file.path);
    if (TIFFIsByteSwapped(file->tiff)) swap_bytes(band, size, (tmsize_t)count);
    return 0;
}

int tiff_imagej_decode(const tiff_file *file, const image *stack, shoal_array *array) {
    if (fseeko(file->file.stream, (int64_t)TIFFGetStrileOffset(file->tiff, 0), SEEK_SET))
        return fail_file("read", file->file.path);
    const int64_t band_rows = image_band_rows(stack), total = stack->pages * stack->rows;
    void *band = calloc((size_t)band_rows, (size_t)image_row_bytes(stack));
    int status = band ? 0 : fail_memory();
    for (int64_t first = 0; first < total && !status; first += band_rows) {
        const int64_t rows = total - first < band_rows ? total - first : band_rows;
        status = read_band(file, stack, rows, band);
        if (!status) status = image_put_rows(stack, array, first, rows, band);
    }
    free(band);
    return status;
}
