/* The file formats that a name's extension chooses. */
#ifndef COMMAND_FORMAT_H
#define COMMAND_FORMAT_H

#include <stdbool.h>
#include <stdio.h>

#include "result.h"

typedef struct open_file {
    FILE *stream;
    const char *path; /* as the user knows it */
} open_file;

/* What a drawing is of. */
typedef struct caption {
    const char *formula;
    int result, result_count;
} caption;

/* A format may lack any function. `read` gets a binary stream at its first byte, and needs no options, since such
   a file describes itself. Standard input that cannot seek is first copied to a stream that can, unless it is a .npy
   file. The caller frees `*array`, even after a failure. */
typedef struct format {
    const char *extension;
    int (*read)(open_file from, shoal_array **array);
    int (*write)(open_file to, const result *array);
    int (*draw)(open_file to, const result *array, const caption *caption); /* in place of `write` */
    int (*check)(const char *path, const result *array);                    /* refuses what the format cannot hold */
} format;

typedef enum direction { READING, WRITING } direction;

/* In either case. */
bool has_extension(const char *path, const char *extension);

/* Tables have options, so table_read reads them, and no format does. */
bool is_table_name(const char *path);

/* The format that can read or write a file of this name, or NULL. */
const format *format_find(const char *path, direction direction);

/* Such as ".npy, .csv, .txt". The text is valid until the next call. */
const char *format_list(direction direction);

/* fwrite, with its failure reported. */
int write_bytes(open_file to, const void *bytes, size_t count);

#endif
