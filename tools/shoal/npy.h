/* NumPy's .npy files: versions 1 to 3 are read, and version 1 is written. */
#ifndef COMMAND_NPY_H
#define COMMAND_NPY_H

#include "elements.h"

/* npy_find reads only the header. */
int npy_find(open_file from, elements *found);
int npy_read(open_file from, shoal_array **array);
int npy_write(open_file to, const result *array);

#endif
