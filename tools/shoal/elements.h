/* Moves an array's elements from and to the host a piece at a time, so that no second whole copy is held. */
#ifndef COMMAND_ELEMENTS_H
#define COMMAND_ELEMENTS_H

#include "format.h"
#include "layout.h"

enum { IN_PIPE = -1 };

/* The rest of a file, from `offset`, which must be exactly an array's elements. `cure` ends the message if it is not.
 */
typedef struct elements {
    open_file from;
    layout layout;
    const char *cure;
    int64_t offset; /* or IN_PIPE */
} elements;

int elements_find(open_file from, const layout *layout, const char *cure, elements *found);

/* The caller frees `*array`, even after a failure. */
int elements_load(const elements *own, shoal_array **array);

/* A shoal_input's `read`, whose context is elements that are not in a pipe. */
int elements_read_at(int64_t start, void *to, int64_t count, void *context);

/* Calls `write` for each run of `count` elements in turn, the first of them at the row-major position `start`. */
typedef int piece_writer(open_file to, const result *array, const char *piece, int64_t start, int64_t count);
int elements_write(open_file to, const result *array, piece_writer *write);

#endif
