/* Reordering elements that lie as Fortran lays them, the first axis varying fastest. */
#ifndef COMMAND_COLUMN_MAJOR_H
#define COMMAND_COLUMN_MAJOR_H

#include "layout.h"

/* Copies the `count` elements from the row-major position `start` out of a whole column-major array. */
void column_major_gather(const layout *layout, const char *from, int64_t start, int64_t count, char *to);

#endif
