/* Where results go. */
#ifndef COMMAND_OUTPUT_H
#define COMMAND_OUTPUT_H

#include "result.h"

/* Prints the results, with a blank line between two unless both are single numbers. A terminal gets only an
   excerpt of a large one. */
int output_print(const result *results, int count);

/* Writes each result to its path, which must have a format. No file is touched unless every format can hold its
   result, and none is replaced until the caller calls replace_finish. */
int output_save(const char *formula, const result *results, const char *const *paths, int count);

/* Reports a failure to write anything that was printed. */
int output_flush(void);

#endif
