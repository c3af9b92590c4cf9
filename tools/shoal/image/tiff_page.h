/* How the pixels of libtiff's current page are stored. */
#ifndef COMMAND_TIFF_PAGE_H
#define COMMAND_TIFF_PAGE_H

#include "image.h"
#include "tiff_file.h"

typedef struct tiff_page {
    int64_t number; /* from 1, counting thumbnails too */
    image image;
    int bits; /* of a stored sample */
    uint16_t compression;
    bool is_planar; /* each channel has its own blocks */
    bool has_palette;
    int64_t block_rows, block_columns; /* of a strip or a tile */
} tiff_page;

/* Refuses a page that cannot be read, or that claims more than the file can hold. */
int tiff_page_describe(tiff_file *file, int64_t number, tiff_page *page);

/* Decodes the page into the array's rows from `first_row` on. */
int tiff_page_decode(tiff_file *file, const tiff_page *page, shoal_array *array, int64_t first_row);

/* The bytes of one of a block's rows, once it is decompressed. */
int64_t tiff_page_block_row_bytes(const tiff_page *page);

#endif
