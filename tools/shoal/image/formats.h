/* The functions of format.c's rows for PNG and TIFF. In a build without a library, they say which package it is. */
#ifndef COMMAND_IMAGE_FORMATS_H
#define COMMAND_IMAGE_FORMATS_H

#include "../format.h"

int png_read(open_file from, shoal_array **array);
int png_check(const char *path, const result *array);
int png_write(open_file to, const result *array);

int tiff_read(open_file from, shoal_array **array);
int tiff_check(const char *path, const result *array);
int tiff_write(open_file to, const result *array);

#endif
