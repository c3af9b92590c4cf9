/* What a terminal shows of a large result: the ends of each axis in aligned columns, then the type and the shape. */
#ifndef COMMAND_EXCERPT_H
#define COMMAND_EXCERPT_H

#include <stdbool.h>

#include "format.h"

/* Whether printing every value would flood a screen, or would show nothing. */
bool excerpt_is_better(const result *array);

/* Leaves failures to write for the caller's flush to find. */
int excerpt_print(FILE *to, const result *array);

#endif
