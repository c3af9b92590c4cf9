/* Wide integers, modular arithmetic and double-double. They give the same bits on the host, in loops on every device
   and in group kernels; the last two need no header when they are text. docs/big.md is the manual.

   Nothing here is constant-time: do not use it on secrets.

       shoal_big256 bases[1000], powers[1000], m = {{0xFFFFFFED, 7}};
       shoal_for((range(i, 0, 1000), in_as(shoal_big256, bases, 1000), out_as(shoal_big256, powers, 1000),
                  val_as(shoal_big256, m)), {
           powers[i] = shoal_big_power_mod(bases[i], shoal_big_subtract_limb(m, 2), m);
       }); */
#ifndef SHOAL_BIG_H
#define SHOAL_BIG_H

#include <stddef.h>

#include "big/big_host.h"
#include "core.h"

/* The types are shoal_big32, shoal_big64, shoal_big96 and so on to shoal_big4096: unsigned integers of that many bits.

       typedef struct { uint32_t limb[8]; } shoal_big256;

   The lowest limb comes first, as in GMP's arrays on a little-endian machine. Numbers are passed and returned by value,
   so any result may replace any operand. The numbers in one call have one type, whose width is `bits` below, and
   results wrap modulo R = 2^bits. In C these are macros, which need gcc or clang and evaluate each argument once; in
   C++ they are templates. Each line gives the kind of its result, then those of its arguments:

       NUMBER  a wide number      LIMB  uint32_t      INT  int      TO_NUMBER, TO_LIMB  pointers to them */
#ifndef __cplusplus
/* clang-format off */

/* *x gets a uint64_t, or a number of any width, cut or padded with zeros. */
#define shoal_big_set(x, value) SHOAL_BIG_2_(VOID, set, TO_NUMBER, x, U64, value)
#define shoal_big_resize(x, other) SHOAL_BIG_2_(VOID, resize, TO_NUMBER, x, ANY_NUMBER, other)

/* Copy a number's limbs from or to an array of uint32_t. */
#define shoal_big_load(x, limbs) SHOAL_BIG_2_(VOID, load, TO_NUMBER, x, TO_LIMB, limbs)
#define shoal_big_store(x, limbs) SHOAL_BIG_2_(VOID, store, NUMBER, x, TO_LIMB, limbs)

/* -1, 0 or 1, as a is below, equal to or above b. */
#define shoal_big_compare(a, b) SHOAL_BIG_2_(INT, compare, NUMBER, a, NUMBER, b)
#define shoal_big_compare_limb(a, b) SHOAL_BIG_2_(INT, compare_limb, NUMBER, a, LIMB, b)

/* For 0, the length is 0 and the count of zeros is `bits`. A bit outside the number is 0. */
#define shoal_big_bit_length(a) SHOAL_BIG_1_(INT, bit_length, NUMBER, a)
#define shoal_big_trailing_zeros(a) SHOAL_BIG_1_(INT, trailing_zeros, NUMBER, a)
#define shoal_big_bit(a, index) SHOAL_BIG_2_(INT, bit, NUMBER, a, INT, index)

/* A count outside [0, bits) gives 0. */
#define shoal_big_shift_left(a, count) SHOAL_BIG_2_(NUMBER, shift_left, NUMBER, a, INT, count)
#define shoal_big_shift_right(a, count) SHOAL_BIG_2_(NUMBER, shift_right, NUMBER, a, INT, count)

/* *carry and *borrow count as 1 unless they are 0, and get the 0 or 1 that comes out. */
#define shoal_big_add(a, b) SHOAL_BIG_2_(NUMBER, add, NUMBER, a, NUMBER, b)
#define shoal_big_add_limb(a, b) SHOAL_BIG_2_(NUMBER, add_limb, NUMBER, a, LIMB, b)
#define shoal_big_add_carry(a, b, carry) SHOAL_BIG_3_(NUMBER, add_carry, NUMBER, a, NUMBER, b, TO_LIMB, carry)
#define shoal_big_subtract(a, b) SHOAL_BIG_2_(NUMBER, subtract, NUMBER, a, NUMBER, b)
#define shoal_big_subtract_limb(a, b) SHOAL_BIG_2_(NUMBER, subtract_limb, NUMBER, a, LIMB, b)
#define shoal_big_subtract_borrow(a, b, borrow) \
    SHOAL_BIG_3_(NUMBER, subtract_borrow, NUMBER, a, NUMBER, b, TO_LIMB, borrow)

/* These return the product's low half. *high gets the other. */
#define shoal_big_multiply(a, b) SHOAL_BIG_2_(NUMBER, multiply, NUMBER, a, NUMBER, b)
#define shoal_big_multiply_limb(a, b) SHOAL_BIG_2_(NUMBER, multiply_limb, NUMBER, a, LIMB, b)
#define shoal_big_multiply_wide(a, b, high) SHOAL_BIG_3_(NUMBER, multiply_wide, NUMBER, a, NUMBER, b, TO_NUMBER, high)
#define shoal_big_square(a) SHOAL_BIG_1_(NUMBER, square, NUMBER, a)
#define shoal_big_square_wide(a, high) SHOAL_BIG_2_(NUMBER, square_wide, NUMBER, a, TO_NUMBER, high)

/* Division by 0 gives the quotient 0, and leaves as much of the dividend as fits for the remainder.
   The wide dividend is high * R + low. */
#define shoal_big_divide(a, b) SHOAL_BIG_2_(NUMBER, divide, NUMBER, a, NUMBER, b)
#define shoal_big_divide_limb(a, b) SHOAL_BIG_2_(NUMBER, divide_limb, NUMBER, a, LIMB, b)
#define shoal_big_divide_wide(low, high, b, remainder) \
    SHOAL_BIG_4_(NUMBER, divide_wide, NUMBER, low, NUMBER, high, NUMBER, b, TO_NUMBER, remainder)
#define shoal_big_remainder(a, b) SHOAL_BIG_2_(NUMBER, remainder, NUMBER, a, NUMBER, b)
#define shoal_big_remainder_limb(a, b) SHOAL_BIG_2_(LIMB, remainder_limb, NUMBER, a, LIMB, b)

/* gcd(a, 0) is a. The inverse is 0 if there is none, or if m is 0. */
#define shoal_big_gcd(a, b) SHOAL_BIG_2_(NUMBER, gcd, NUMBER, a, NUMBER, b)
#define shoal_big_inverse_mod(a, m) SHOAL_BIG_2_(NUMBER, inverse_mod, NUMBER, a, NUMBER, m)

/* Any m will do, and 0 stands for R. Only add_mod and subtract_mod need their operands to be below it. 0^0 is 1. */
#define shoal_big_add_mod(a, b, m) SHOAL_BIG_3_(NUMBER, add_mod, NUMBER, a, NUMBER, b, NUMBER, m)
#define shoal_big_subtract_mod(a, b, m) SHOAL_BIG_3_(NUMBER, subtract_mod, NUMBER, a, NUMBER, b, NUMBER, m)
#define shoal_big_multiply_mod(a, b, m) SHOAL_BIG_3_(NUMBER, multiply_mod, NUMBER, a, NUMBER, b, NUMBER, m)
#define shoal_big_power_mod(a, exponent, m) SHOAL_BIG_3_(NUMBER, power_mod, NUMBER, a, NUMBER, exponent, NUMBER, m)

/* Montgomery's form of a is a * R mod m, for an odd m, which may fill the width. Numbers in that form must be below m,
   and results are. There is nothing to set up. The product is a * b / R mod m, and a * b / 2^32 mod m with a limb.
   The exponent is an ordinary number. */
#define shoal_big_to_montgomery(a, m) SHOAL_BIG_2_(NUMBER, to_montgomery, NUMBER, a, NUMBER, m)
#define shoal_big_from_montgomery(a, m) SHOAL_BIG_2_(NUMBER, from_montgomery, NUMBER, a, NUMBER, m)
#define shoal_big_montgomery_multiply(a, b, m) \
    SHOAL_BIG_3_(NUMBER, montgomery_multiply, NUMBER, a, NUMBER, b, NUMBER, m)
#define shoal_big_montgomery_multiply_limb(a, b, m) \
    SHOAL_BIG_3_(NUMBER, montgomery_multiply_limb, NUMBER, a, LIMB, b, NUMBER, m)
#define shoal_big_montgomery_square(a, m) SHOAL_BIG_2_(NUMBER, montgomery_square, NUMBER, a, NUMBER, m)
#define shoal_big_montgomery_power(a, exponent, m) \
    SHOAL_BIG_3_(NUMBER, montgomery_power, NUMBER, a, NUMBER, exponent, NUMBER, m)

/* 1 if a is 2, or is odd, above 1 and passes the strong test to that base, as it does if it divides the base. */
#define shoal_big_miller_rabin(a, base) SHOAL_BIG_2_(INT, miller_rabin, NUMBER, a, NUMBER, base)

/* The same test to the 13 prime bases up to 41. That is a proof below 2^81; larger composites can be built to pass. */
#define shoal_big_is_probable_prime(a) SHOAL_BIG_1_(INT, is_probable_prime, NUMBER, a)

/* clang-format on */
#endif

/* For the host alone. One writes decimal digits and a 0 into `size` bytes, for which bits / 3 + 2 is enough. The other
   reads decimal digits, or 0x and hexadecimal ones, between any blanks. They return 0 or an error code, and after an
   error the text is empty or *x is unchanged. The functions under them take from 1 to 256 limbs. */
#define shoal_big_to_text(x, text, size) shoal_limbs_to_text((x).limb, SHOAL_LIMBS_OF_((x).limb), text, size)
#define shoal_big_from_text(x, text) shoal_limbs_from_text((x)->limb, SHOAL_LIMBS_OF_((x)->limb), text)
SHOAL_API int shoal_limbs_to_text(const uint32_t *limbs, int count, char *text, size_t size);
SHOAL_API int shoal_limbs_from_text(uint32_t *limbs, int count, const char *text);

/* The same on plain uint64_t, where R is 2^64; and double-double. These files have their contracts. */
#include "big/big_dd.h"
#include "big/big_u64.h"

/* The same over whole arrays of numbers, from the host. */
#include "big_batch.h"

#endif
