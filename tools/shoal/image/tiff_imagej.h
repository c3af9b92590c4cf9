/* ImageJ saves a stack of over 4 GiB with only its first page listed. The others follow it, and the description says
   how many there are. */
#ifndef COMMAND_TIFF_IMAGEJ_H
#define COMMAND_TIFF_IMAGEJ_H

#include "tiff_page.h"

/* The number of pages that the current page stands for: 1, unless it starts such a stack. */
int tiff_imagej_count(const tiff_file *file, const tiff_page *page, int64_t *count);

/* Reads all the pages of such a stack. */
int tiff_imagej_decode(const tiff_file *file, const image *stack, shoal_array *array);

#endif
