/* Moves an array's elements from and to the host a piece at a time, so that no second whole copy is held. */
#ifndef COMMAND_ELEMENTS_H
#define COMMAND_ELEMENTS_H

#include "format.h"
#include "layout.h"

/* Makes an array from the rest of a file, which must be exactly its elements. `cure` ends the message if it is not.
   The caller frees `*array`, even after a failure. */
int elements_read(open_file from, const layout *layout, const char *cure, shoal_array **array);

/* Calls `write` for each run of `count` elements in turn, the first of them at the row-major position `start`. */
typedef int piece_writer(open_file to, const shoal_array *array, const char *piece, int64_t start, int64_t count);
int elements_write(open_file to, const shoal_array *array, piece_writer *write);

#endif
