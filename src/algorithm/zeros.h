/* Memory that kernels add into, and so must find at zero. Sizes are in 64-bit words. */
#ifndef ALGORITHM_ZEROS_H
#define ALGORITHM_ZEROS_H

#include "array/array.h"

int array_clear(shoal_array *array);
int buffer_clear(buffer *memory, int64_t words);
int buffer_of_zeros(device *device, int64_t words, buffer **made);

#endif
