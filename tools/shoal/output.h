/* Where results go. */
#ifndef COMMAND_OUTPUT_H
#define COMMAND_OUTPUT_H

#include <shoal.h>

/* Prints the results, with a blank line between two unless both are single numbers. A terminal gets only an
   excerpt of a large one. */
int output_print(shoal_array *const *results, int count);

/* Writes each result to its path, which must have a format. No file is touched unless every format can hold its
   result, and none is replaced until all are written. */
int output_save(const char *formula, shoal_array *const *results, const char *const *paths, int count);

/* Reports a failure to write anything that was printed. */
int output_flush(void);

#endif
