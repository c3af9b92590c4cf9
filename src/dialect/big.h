/* The device code of shoal/big.h. A kernel gets it for the widths whose types its text names. */
#ifndef DIALECT_BIG_H
#define DIALECT_BIG_H

#include "base/text.h"
#include "device/device.h"
#include "dialect/token.h"

enum { BIG_MOST_LIMBS = 128 };

typedef struct big_needs {
    bool any, u64, dd;
    bool limbs[BIG_MOST_LIMBS + 1];
} big_needs;

/* Adds what the names in some C text ask for. */
void big_find_needs(const char *source, big_needs *needs);

/* Declares the types, as C, and returns how many. */
int big_write_types(const big_needs *needs, text *out);

/* Writes the functions, after the prelude, uint32_t, uint64_t and the types. Those and their members have `prefix`. */
void big_write_functions(const device *device, const big_needs *needs, const char *prefix, text *out);

/* BIG_OVERLOADED functions are called as BIG_CALL(name, ...). */
typedef enum big_function { BIG_NONE, BIG_PLAIN, BIG_OVERLOADED } big_function;
big_function big_function_of(const token *name);

#endif
