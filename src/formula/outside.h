/* Arrays that a stream keeps outside the device, and of which it loads a box at a time: the caller's inputs, and the
   totals of reductions. */
#ifndef FORMULA_OUTSIDE_H
#define FORMULA_OUTSIDE_H

#include <shoal/stream.h>

#include "formula/box.h"

/* Starting a run of an input takes about as long as reading this many more bytes. */
enum { RUN_BYTES = 8192 };

typedef struct outside {
    shoal_type type;
    shape shape;
    const shoal_input *input; /* or NULL, and then it lies in `memory` */
    char *memory;
} outside;

/* Widens a box of an input over the gaps that are quicker to read than to skip. */
void outside_widen(const outside *own, box *part);

/* The time to load a box, as a number of bytes. */
double outside_cost(const outside *own, const box *part);

/* Makes an array that holds a box. The caller frees it, even after a failure. */
int outside_load(const outside *own, const box *part, device *device, shoal_array **made);

/* Copies an array into a box of one that lies in memory. */
int outside_store(const outside *own, const box *part, const shoal_array *array);

#endif
