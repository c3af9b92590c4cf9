/* The lists of named arrays and numbers that formulas and loops take, and the type and shape of a new array. */
#ifndef FLAT_NAMES_H
#define FLAT_NAMES_H

#include <shoal/formula.h>

#include "flat/handle.h"

enum { MOST_NAMES = 256, LONGEST_NAME = 63 };

/* As the caller gives them. */
typedef struct given_lists {
    const char *array_names;
    const long long *arrays;
    long long array_count;
    const char *number_names;
    const double *numbers;
    long long number_count;
} given_lists;

typedef struct named_number {
    const char *name;
    shoal_type type;
    element value;
} named_number;

typedef struct names {
    use arrays[MOST_NAMES + 1]; /* one is spare, for an array that takes a result */
    named_number numbers[MOST_NAMES];
    int array_count, number_count;
    char spellings[2 * MOST_NAMES][LONGEST_NAME + 1];
} names;

/* The arrays are left to be claimed, as ones that are only read. */
int names_read(names *own, const given_lists *given);

/* Writes a binding for each name, once the arrays are claimed, and gives their count. */
int names_bind(const names *own, shoal_binding *bindings);

/* Takes the caller's extents. Negative ones are left for the array's maker to refuse. */
int read_shape(const long long *extents, long long rank, shape *read);

/* The type that NumPy calls `name`. */
int read_type_name(const char *name, shoal_type *type);

#endif
