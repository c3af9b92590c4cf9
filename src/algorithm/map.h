/* Stores a source's values. */
#ifndef ALGORITHM_MAP_H
#define ALGORITHM_MAP_H

#include "algorithm/source.h"

/* `out` has the source's type and count, and is none of its operands. */
int map_run(source *source, shoal_array *out);

#endif
