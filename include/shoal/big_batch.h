/* Arithmetic on many large numbers at once. docs/big.md has an example and the rates.

   An operand is an array of uint32 or uint64 limbs, least significant first, as GMP keeps them. Each row of a matrix is
   one number of 32 to 4096 bits, with no sign; a vector is a single number. The operands of a call are on one device,
   which does the work. They have the same number of rows, except that a single number serves every row. Narrower ones
   are extended with zeros, and results have the width and the limbs of the widest, exponents aside.

   Each call gives a new array, which the caller frees, or NULL and a message in shoal_error(). A row whose operands
   have no answer fails the whole call with SHOAL_ERROR_VALUE, and the message names the first such row. A last
   parameter of the type `shoal_array **` may be NULL; otherwise it gets a second new array, or NULL if the call fails.

   None of this is constant-time: times and memory accesses depend on the operands, so keep secrets out of it. */
#ifndef SHOAL_BIG_BATCH_H
#define SHOAL_BIG_BATCH_H

#include "array.h"

/* a + b and a - b, which wrap around at the width. The second array has a bool for each row: whether it did. */
SHOAL_API shoal_array *shoal_batch_add(const shoal_array *a, const shoal_array *b, shoal_array **carries);
SHOAL_API shoal_array *shoal_batch_subtract(const shoal_array *a, const shoal_array *b, shoal_array **borrows);

/* An int8 for each row: -1 where a < b, 0 where they are equal, and 1 where a > b. */
SHOAL_API shoal_array *shoal_batch_compare(const shoal_array *a, const shoal_array *b);

/* Shifts by any count that is not negative. Bits that leave the width are lost. */
SHOAL_API shoal_array *shoal_batch_shift_left(const shoal_array *a, int64_t bits);
SHOAL_API shoal_array *shoal_batch_shift_right(const shoal_array *a, int64_t bits);

/* Whole products, of twice the width, where shoal_big_multiply gives the low half. */
SHOAL_API shoal_array *shoal_batch_multiply(const shoal_array *a, const shoal_array *b);
SHOAL_API shoal_array *shoal_batch_square(const shoal_array *a);

/* a / b, rounded down. A divisor of 0 is an error. */
SHOAL_API shoal_array *shoal_batch_divide(const shoal_array *a, const shoal_array *b, shoal_array **remainders);

/* The greatest common divisor. That of a and 0 is a. */
SHOAL_API shoal_array *shoal_batch_gcd(const shoal_array *a, const shoal_array *b);

/* The x below the modulus for which a x is 1, modulo it. Where there is none, or the modulus is 0, the call fails,
   unless `exists` is given: that gets a bool for each row, and where it is false the result is 0. */
SHOAL_API shoal_array *shoal_batch_inverse(const shoal_array *a, const shoal_array *modulus, shoal_array **exists);

/* a b / 2^width, modulo the modulus and fully reduced, for any a and b. An even modulus is an error. */
SHOAL_API shoal_array *shoal_batch_montgomery_product(const shoal_array *a, const shoal_array *b,
                                                      const shoal_array *modulus);

/* base^exponent modulo the modulus, where 0^0 is 1. A modulus of 0 is an error. */
SHOAL_API shoal_array *shoal_batch_power(const shoal_array *base, const shoal_array *exponent,
                                         const shoal_array *modulus);

/* A bool for each row: whether n is a strong probable prime to the base. Every prime is, and 0, 1 and the even numbers
   above 2 are not. A base that is a multiple of an odd n tells nothing, so then n passes. */
SHOAL_API shoal_array *shoal_batch_miller_rabin(const shoal_array *n, const shoal_array *base);

#endif
