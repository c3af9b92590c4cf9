/* Arithmetic on counts and extents. */
#ifndef BASE_INTEGER_H
#define BASE_INTEGER_H

#include <stdint.h>

static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t clamp(int64_t a, int64_t low, int64_t high) { return larger(low, smaller(a, high)); }

/* For a >= 0 and b > 0. */
static inline int64_t divide_up(int64_t a, int64_t b) { return a / b + (a % b != 0); }
static inline int64_t round_up(int64_t a, int64_t b) { return divide_up(a, b) * b; }

/* The exponents of the powers of two on either side of a > 0. */
static inline int log2_down(int64_t a) { return 63 - __builtin_clzll((uint64_t)a); }
static inline int log2_up(int64_t a) { return a > 1 ? log2_down(a - 1) + 1 : 0; }

#endif
