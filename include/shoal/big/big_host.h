/* Builds shoal/big.h's functions for the host, and is not for direct use.

   The algorithms' files are also compiled into the library as text, and src/dialect/big.cl spells the same macros for
   devices. They work on arrays of `n` limbs: a parameter here, and on a device a constant, with a copy for each width.

   SHOAL_DEFINE_(type, name, ...)  Starts a function. SHOAL_SMALL_ starts one that is best inlined, and SHOAL_LARGE_
                                   one that takes so long on wide numbers that a call costs nothing.
   SHOAL_DO_(name, ...)            Calls one. SHOAL_DO_ON_2_ calls that for two limbs.
   SHOAL_ROOM_                     A constant that is at least n.
   SHOAL_UNROLL_, SHOAL_ROLLED_    Go before a loop over the limbs, and before one that is not worth copies.
   SHOAL_UNROLL_FEW_               Goes before one that is worth copies only if n is small.
   SHOAL_INLINE_                   Goes before a function that does not depend on n.
   SHOAL_MATHS_(name)              A function of math.h, on doubles.
   SHOAL_ROUNDED_(x)               Keeps the compiler from merging the operations before and after a double. */
#ifndef SHOAL_BIG_HOST_H
#define SHOAL_BIG_HOST_H

#include <stdint.h>
#ifndef __GNUC__
#include <math.h>
#endif

#include "../macros.h"

/* gcc cannot tell that n is positive, and so that the loops fill their arrays; and it looks at paths that n rules out.
 */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif

/* clang-format off */
#ifdef __GNUC__
#define SHOAL_FORCED_ __attribute__((always_inline))
#define SHOAL_MATHS_(name) __builtin_##name
#else
#define SHOAL_FORCED_
#define SHOAL_MATHS_(name) name
#endif
#define SHOAL_INLINE_ static inline
#define SHOAL_DEFINE_(type, name, ...) static inline type shoal_limbs_##name##_(const int n, __VA_ARGS__)
#define SHOAL_SMALL_(type, name, ...) SHOAL_FORCED_ SHOAL_DEFINE_(type, name, __VA_ARGS__)
#define SHOAL_LARGE_(type, name, ...) static inline type shoal_limbs_##name##_(const int n, __VA_ARGS__)
#define SHOAL_DO_(name, ...) shoal_limbs_##name##_(n, __VA_ARGS__)
#define SHOAL_DO_ON_2_(name, ...) shoal_limbs_##name##_(2, __VA_ARGS__)
#define SHOAL_ROOM_ 128
#define SHOAL_UNROLL_
#define SHOAL_UNROLL_FEW_
#define SHOAL_ROLLED_

#if defined(__GNUC__) && defined(__SSE2_MATH__)
#define SHOAL_ROUNDED_(x) __asm__("" : "+x"(x))
#elif defined(__GNUC__) && defined(__aarch64__)
#define SHOAL_ROUNDED_(x) __asm__("" : "+w"(x))
#else
#define SHOAL_ROUNDED_(x) do { volatile double shoal_kept = x; x = shoal_kept; } while (0)
#endif

#define SHOAL_BIG_TYPE_(bits) typedef struct shoal_big##bits { uint32_t limb[bits / 32]; } shoal_big##bits;
#define SHOAL_BIG_TYPES_(...) SHOAL_EACH_LATER_(SHOAL_BIG_TYPE_, 0, __VA_ARGS__)
SHOAL_BIG_TYPES_(32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448, 480, 512,
                 544, 576, 608, 640, 672, 704, 736, 768, 800, 832, 864, 896, 928, 960, 992, 1024)
SHOAL_BIG_TYPES_(1056, 1088, 1120, 1152, 1184, 1216, 1248, 1280, 1312, 1344, 1376, 1408, 1440, 1472, 1504, 1536,
                 1568, 1600, 1632, 1664, 1696, 1728, 1760, 1792, 1824, 1856, 1888, 1920, 1952, 1984, 2016, 2048)
SHOAL_BIG_TYPES_(2080, 2112, 2144, 2176, 2208, 2240, 2272, 2304, 2336, 2368, 2400, 2432, 2464, 2496, 2528, 2560,
                 2592, 2624, 2656, 2688, 2720, 2752, 2784, 2816, 2848, 2880, 2912, 2944, 2976, 3008, 3040, 3072)
SHOAL_BIG_TYPES_(3104, 3136, 3168, 3200, 3232, 3264, 3296, 3328, 3360, 3392, 3424, 3456, 3488, 3520, 3552, 3584,
                 3616, 3648, 3680, 3712, 3744, 3776, 3808, 3840, 3872, 3904, 3936, 3968, 4000, 4032, 4064, 4096)

/* A double-double: the unevaluated sum hi + lo, where lo is at most half a unit in hi's last place. */
typedef struct shoal_dd { double hi, lo; } shoal_dd;

#include "big_digit.h"
#include "big_bits.h"
#include "big_chain.h"
#include "big_add.h"
#include "big_product.h"
#include "big_divide.h"
#include "big_power.h"
#include "big_gcd.h"
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
#include "big_calls.h"

#define SHOAL_LIMBS_OF_(limbs) SHOAL_CAST_(int, sizeof(limbs) / sizeof(uint32_t))
SHOAL_SMALL_(void, resize, uint32_t *x, const uint32_t *other, int count) {
    for (int i = 0; i < n; i++) x[i] = i < count ? other[i] : 0;
}

#ifdef __cplusplus
extern "C++" {
#define SHOAL_WRAPPER_(type, name) template <class shoal_number_> static inline type name
#define SHOAL_WRAPPED_(function, ...) function(SHOAL_LIMBS_OF_(shoal_number_::limb), __VA_ARGS__)
SHOAL_BIG_WRAPPERS_
SHOAL_WRAPPER_(void, shoal_big_load)(shoal_number_ *x, const uint32_t *limbs) {
    SHOAL_WRAPPED_(shoal_limbs_load_, x->limb, limbs);
}
SHOAL_WRAPPER_(void, shoal_big_store)(shoal_number_ x, uint32_t *limbs) {
    SHOAL_WRAPPED_(shoal_limbs_store_, x.limb, limbs);
}
template <class shoal_number_, class shoal_other_>
static inline void shoal_big_resize(shoal_number_ *x, shoal_other_ y) {
    SHOAL_WRAPPED_(shoal_limbs_resize_, x->limb, y.limb, SHOAL_LIMBS_OF_(y.limb));
}
}
#else
/* A body reaches the library with these expanded. It knows them by the enum constant, and reads the function's name
   from the tag. Variables are numbered so that those of nested calls hide no others. Names and kinds are pasted
   at once, before a macro such as VOID could replace them. */
enum { shoal_big_of_1_, shoal_big_of_2_, shoal_big_of_3_, shoal_big_of_4_ };
#define SHOAL_BIG_1_(result, name, A, a) \
    SHOAL_NUMBERED_(SHOAL_BIG_OF_1_, shoal_big_##name, shoal_limbs_##name##_, SHOAL_RESULT_##result##_, \
                    SHOAL_PASS_##A##_, a)
#define SHOAL_BIG_2_(result, name, A, a, B, b) \
    SHOAL_NUMBERED_(SHOAL_BIG_OF_2_, shoal_big_##name, shoal_limbs_##name##_, SHOAL_RESULT_##result##_, \
                    SHOAL_PASS_##A##_, a, SHOAL_GIVE_##B##_, b)
#define SHOAL_BIG_3_(result, name, A, a, B, b, C, c) \
    SHOAL_NUMBERED_(SHOAL_BIG_OF_3_, shoal_big_##name, shoal_limbs_##name##_, SHOAL_RESULT_##result##_, \
                    SHOAL_PASS_##A##_, a, SHOAL_GIVE_##B##_, b, SHOAL_GIVE_##C##_, c)
#define SHOAL_BIG_4_(result, name, A, a, B, b, C, c, D, d) \
    SHOAL_NUMBERED_(SHOAL_BIG_OF_4_, shoal_big_##name, shoal_limbs_##name##_, SHOAL_RESULT_##result##_, \
                    SHOAL_PASS_##A##_, a, SHOAL_GIVE_##B##_, b, SHOAL_GIVE_##C##_, c, SHOAL_GIVE_##D##_, d)

#define SHOAL_NUMBERED_(macro, ...) SHOAL_WITH_(macro, SHOAL_JOIN_(shoal_, __COUNTER__), __VA_ARGS__)
#define SHOAL_WITH_(macro, ...) macro(__VA_ARGS__)
#define SHOAL_BIG_OF_1_(v, name, function, result, A, a) \
    SHOAL_BIG_CALL_(1, v, name, function, result, A, SHOAL_TAKE_(v##a_, a), )
#define SHOAL_BIG_OF_2_(v, name, function, result, A, a, B, b) \
    SHOAL_BIG_CALL_(2, v, name, function, result, A, SHOAL_TAKE_(v##a_, a) SHOAL_TAKE_(v##b_, b), , B(v##a_, v##b_))
#define SHOAL_BIG_OF_3_(v, name, function, result, A, a, B, b, C, c) \
    SHOAL_BIG_CALL_(3, v, name, function, result, A, \
                    SHOAL_TAKE_(v##a_, a) SHOAL_TAKE_(v##b_, b) SHOAL_TAKE_(v##c_, c), \
                    , B(v##a_, v##b_), C(v##a_, v##c_))
#define SHOAL_BIG_OF_4_(v, name, function, result, A, a, B, b, C, c, D, d) \
    SHOAL_BIG_CALL_(4, v, name, function, result, A, \
                    SHOAL_TAKE_(v##a_, a) SHOAL_TAKE_(v##b_, b) SHOAL_TAKE_(v##c_, c) SHOAL_TAKE_(v##d_, d), \
                    , B(v##a_, v##b_), C(v##a_, v##c_), D(v##a_, v##d_))
#define SHOAL_BIG_CALL_(count, v, name, function, result, A, takes, ...) __extension__({ \
    (void)shoal_big_of_##count##_; struct name; takes result(v##r_, v##a_, function, A(v##a_), __VA_ARGS__); })
#define SHOAL_TAKE_(variable, argument) __auto_type variable = (argument);

#define SHOAL_GIVE_NUMBER_(first, x) (SHOAL_NEED_WIDTH_(first, x), x.limb)
#define SHOAL_GIVE_TO_NUMBER_(first, x) (SHOAL_NEED_WIDTH_(first, *x), x->limb)
#define SHOAL_GIVE_ANY_NUMBER_(first, x) x.limb, SHOAL_LIMBS_OF_(x.limb)
#define SHOAL_GIVE_LIMB_(first, x) (uint32_t)x
#define SHOAL_GIVE_TO_LIMB_(first, x) x
#define SHOAL_GIVE_INT_(first, x) (int)x
#define SHOAL_GIVE_U64_(first, x) (uint64_t)x
#define SHOAL_NEED_WIDTH_(first, x) \
    (void)sizeof(struct { _Static_assert(sizeof first == sizeof x, "the numbers differ in width"); int unused; })

#define SHOAL_RESULT_NUMBER_(r, first, function, limbs, ...) \
    __typeof__(((void)0, first)) r; function(SHOAL_LIMBS_OF_(limbs), r.limb, limbs __VA_ARGS__); r
#define SHOAL_RESULT_INT_(r, first, function, limbs, ...) function(SHOAL_LIMBS_OF_(limbs), limbs __VA_ARGS__)
#define SHOAL_RESULT_LIMB_ SHOAL_RESULT_INT_
#define SHOAL_RESULT_VOID_ SHOAL_RESULT_INT_
#endif
/* clang-format on */

#endif
