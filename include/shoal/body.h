/* What shoal adds to the C of a loop's body and of its shared blocks. docs/bodies.md lists the C library's part. */
#ifndef SHOAL_BODY_H
#define SHOAL_BODY_H

#include <stdint.h>

#include "macros.h"

/* Atomics, for elements of a listed array that several iterations update. Each returns the element's old value.

   shoal_atomic_add(pointer, value), _sub, _min, _max, _exchange   32- and 64-bit integers, float and double
   shoal_atomic_and(pointer, value), _or, _xor                     32- and 64-bit integers
   shoal_atomic_compare_exchange(pointer, expected, value)         the same; it stores only over `expected`

   Integers wrap. _min and _max pass over a NaN, and put -0 below +0, so their result depends on no order. In the
   serial copy, and anywhere else on the host, these are plain updates: they do not serve a program's own threads. */

/* Random bits that depend only on the two arguments, and so are the same on every device and on the host. Give each
   draw its own counter. This is Philox4x32-10: the first two words, low first, for the counter {low, high, 0, 0}. */
static inline uint64_t shoal_random(uint64_t seed, uint64_t counter) {
    const uint64_t low = 0xFFFFFFFF;
    uint64_t a = counter & low, b = counter >> 32, c = 0, d = 0, left_key = seed, right_key = seed >> 32;
    for (int step = 0; step < 10; step++, left_key += 0x9E3779B9, right_key += 0xBB67AE85) {
        const uint64_t first = a * 0xD2511F53, second = c * 0xCD9E8D57;
        a = (second >> 32 ^ b ^ left_key) & low;
        b = second & low;
        c = (first >> 32 ^ d ^ right_key) & low;
        d = first & low;
    }
    return b << 32 | a;
}

/* Uniform in [0, 1): the top 53 or 24 bits of shoal_random. */
static inline double shoal_random_double(uint64_t seed, uint64_t counter) {
    return SHOAL_CAST_(double, shoal_random(seed, counter) >> 11) / 9007199254740992.0;
}
static inline float shoal_random_float(uint64_t seed, uint64_t counter) {
    return SHOAL_CAST_(float, shoal_random(seed, counter) >> 40) / 16777216.0f;
}

/* The rest of this file defines the atomics, and is not for direct use. */

/* clang-format off */
#ifdef __cplusplus
#define SHOAL_ATOMIC_NAME_(name, suffix) name
#else
#define SHOAL_ATOMIC_NAME_(name, suffix) name##suffix
#endif
#define SHOAL_ATOMIC_(name, suffix, T, updated) \
    static inline T SHOAL_ATOMIC_NAME_(name, suffix)(T *pointer, T value) { \
        const T old = *pointer; \
        *pointer = updated; \
        return old; \
    }
#define SHOAL_WHOLE_ATOMICS_(suffix, T) \
    SHOAL_ATOMIC_(shoal_atomic_add, suffix, T, \
                  SHOAL_CAST_(T, SHOAL_CAST_(uint64_t, old) + SHOAL_CAST_(uint64_t, value))) \
    SHOAL_ATOMIC_(shoal_atomic_sub, suffix, T, \
                  SHOAL_CAST_(T, SHOAL_CAST_(uint64_t, old) - SHOAL_CAST_(uint64_t, value))) \
    SHOAL_ATOMIC_(shoal_atomic_min, suffix, T, value < old ? value : old) \
    SHOAL_ATOMIC_(shoal_atomic_max, suffix, T, value > old ? value : old) \
    SHOAL_ATOMIC_(shoal_atomic_exchange, suffix, T, value) \
    SHOAL_ATOMIC_(shoal_atomic_and, suffix, T, old & value) \
    SHOAL_ATOMIC_(shoal_atomic_or, suffix, T, old | value) \
    SHOAL_ATOMIC_(shoal_atomic_xor, suffix, T, old ^ value) \
    static inline T SHOAL_ATOMIC_NAME_(shoal_atomic_compare_exchange, suffix)(T *pointer, T expected, T value) { \
        const T old = *pointer; \
        if (old == expected) *pointer = value; \
        return old; \
    }
#define SHOAL_REAL_ATOMICS_(suffix, T) \
    SHOAL_ATOMIC_(shoal_atomic_add, suffix, T, old + value) \
    SHOAL_ATOMIC_(shoal_atomic_sub, suffix, T, old - value) \
    SHOAL_ATOMIC_(shoal_atomic_min, suffix, T, \
                  __builtin_isnan(old) || value < old || (value <= old && __builtin_signbit(value)) ? value : old) \
    SHOAL_ATOMIC_(shoal_atomic_max, suffix, T, \
                  __builtin_isnan(old) || value > old || (value >= old && __builtin_signbit(old)) ? value : old) \
    SHOAL_ATOMIC_(shoal_atomic_exchange, suffix, T, value)

#ifdef __cplusplus
extern "C++" {
#endif
SHOAL_WHOLE_ATOMICS_(, int)
SHOAL_WHOLE_ATOMICS_(_u_, unsigned)
SHOAL_WHOLE_ATOMICS_(_l_, long)
SHOAL_WHOLE_ATOMICS_(_ul_, unsigned long)
SHOAL_WHOLE_ATOMICS_(_ll_, long long)
SHOAL_WHOLE_ATOMICS_(_ull_, unsigned long long)
SHOAL_REAL_ATOMICS_(_f_, float)
SHOAL_REAL_ATOMICS_(_d_, double)
#ifdef __cplusplus
}
#else
/* A body reaches the library with these expanded. It knows them by the first association, which keeps the name. */
typedef int shoal_atomic_int_;
#define SHOAL_WHOLE_CASES_(name) shoal_atomic_int_ *: name, unsigned *: name##_u_, long *: name##_l_, \
    unsigned long *: name##_ul_, long long *: name##_ll_, unsigned long long *: name##_ull_
#define SHOAL_ON_WHOLE_(name, pointer) _Generic((pointer), SHOAL_WHOLE_CASES_(name))
#define SHOAL_ON_ANY_(name, pointer) _Generic((pointer), SHOAL_WHOLE_CASES_(name), float *: name##_f_, double *: name##_d_)
#define shoal_atomic_add(pointer, ...) SHOAL_ON_ANY_(shoal_atomic_add, pointer)(pointer, __VA_ARGS__)
#define shoal_atomic_sub(pointer, ...) SHOAL_ON_ANY_(shoal_atomic_sub, pointer)(pointer, __VA_ARGS__)
#define shoal_atomic_min(pointer, ...) SHOAL_ON_ANY_(shoal_atomic_min, pointer)(pointer, __VA_ARGS__)
#define shoal_atomic_max(pointer, ...) SHOAL_ON_ANY_(shoal_atomic_max, pointer)(pointer, __VA_ARGS__)
#define shoal_atomic_exchange(pointer, ...) SHOAL_ON_ANY_(shoal_atomic_exchange, pointer)(pointer, __VA_ARGS__)
#define shoal_atomic_and(pointer, ...) SHOAL_ON_WHOLE_(shoal_atomic_and, pointer)(pointer, __VA_ARGS__)
#define shoal_atomic_or(pointer, ...) SHOAL_ON_WHOLE_(shoal_atomic_or, pointer)(pointer, __VA_ARGS__)
#define shoal_atomic_xor(pointer, ...) SHOAL_ON_WHOLE_(shoal_atomic_xor, pointer)(pointer, __VA_ARGS__)
#define shoal_atomic_compare_exchange(pointer, ...) \
    SHOAL_ON_WHOLE_(shoal_atomic_compare_exchange, pointer)(pointer, __VA_ARGS__)
#endif
/* clang-format on */

#endif
