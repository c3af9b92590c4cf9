/* The header of a .npy file, a Python dictionary: {'descr': '<i2', 'fortran_order': False, 'shape': (3, 4), } */
#ifndef COMMAND_NPY_HEADER_H
#define COMMAND_NPY_HEADER_H

#include "layout.h"

/* `text[length]` must be 0. `path` is for messages. */
int npy_header_parse(const char *path, const char *text, size_t length, layout *layout);

#endif
