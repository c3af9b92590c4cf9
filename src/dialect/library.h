/* The functions that a body may call without defining them. */
#ifndef DIALECT_LIBRARY_H
#define DIALECT_LIBRARY_H

#include "dialect/token.h"

/* These are translated call by call. */
#define ASSERTIONS "assert __assert_fail _assert"
#define PRINTERS "printf puts putchar"

/* Each part is a file of device code, which publishes a function NAME by defining c_NAME. A kernel gets PART_CORE, and
   the others only if it calls them. */
typedef enum library_part { PART_CORE, PART_MATHS, PART_BITS, PART_TEXT, PART_ATOMIC, PART_RANDOM, PARTS } library_part;

const char *library_code(library_part part);

/* PARTS if there is no such function. */
library_part library_part_of(const token *name);

/* A function of math.h that takes and gives one floating type. `arity` is 0 for any other name. */
typedef struct maths {
    token name; /* that of the double form */
    int arity;
    bool is_float, is_exact;
} maths;

maths library_maths(token name);

/* Whether the token calls a function that the user did not declare. */
bool library_is_called(const token *own);

/* The name without any `__builtin_`. */
token library_name(const token *own);

#endif
