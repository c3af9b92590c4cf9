/* Arrays as text: every value, in the shortest form that reads back exactly. */
#ifndef COMMAND_PRINT_H
#define COMMAND_PRINT_H

#include "format.h"

/* One value a line for rank 0 and 1, and comma-separated rows for rank 2. A higher rank is a series of such
   tables, over its last two axes, with a blank line between them. */
int print_array(open_file to, const result *array);

/* One element. A complex128 needs 50 bytes. */
typedef struct value_text {
    char string[64];
} value_text;
value_text print_value(shoal_type type, const void *element);

#endif
