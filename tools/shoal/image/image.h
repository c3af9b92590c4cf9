/* What PNG and TIFF share. An image is rows x columns, then channels if there are several; a stack's pages come first.
 */
#ifndef COMMAND_IMAGE_H
#define COMMAND_IMAGE_H

#include <stdbool.h>

#include "../format.h"

typedef struct image {
    shoal_type type;
    int64_t pages, rows, columns, channels;
} image;

/* Grey, grey with alpha, RGB and RGBA. A longer last axis of three is taken for a stack's columns. */
enum { MOST_COLOUR_CHANNELS = 4 };

/* Deflate, which both formats use, packs no more than this many bytes into one. */
enum { DEFLATE_RATIO = 1032 };

#define IMAGE_CURE "copy or save the file again"

/* How an array of rank 2 to 4 is laid out as an image. */
image image_of_array(const result *array);

/* The bytes of one row's elements. */
int64_t image_row_bytes(const image *image);

/* Makes the array that will hold a file's image, with its elements unset. */
int image_create_array(const char *path, const image *image, shoal_array **array);

/* Copy `count` rows, which are numbered on through the pages, between the host and the array. */
int image_put_rows(const image *image, shoal_array *array, int64_t first, int64_t count, const void *from);
int image_get_rows(const image *image, const result *array, int64_t first, int64_t count, void *to);

/* How many of a page's rows to move at once, so that no second copy of a large image is held. */
int64_t image_band_rows(const image *image);

/* The size of a file that is at its first byte, where it stays. A pipe has none, which is a failure. */
int image_file_size(open_file from, int64_t *size);

/* Fails if the format, such as "PNG", cannot hold the array, for a reason that both formats have. */
int image_check(const char *path, const char *format_name, const result *array);

/* Warns that the values which were read are places in a palette. */
void image_report_palette(const char *path);

#endif
