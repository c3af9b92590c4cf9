/* Whole numbers as people type them: 42070e9, 1.5e6, 2^64, 1_000, 0xff, ppsieve's suffixes (K M G T P for powers of
   ten, k m g t p for powers of two) and expressions such as (2^1061-1)/3, with + - * / ^ ! # and brackets. M127 is
   2^127-1 and F7 is 2^2^7+1. `what` names the number in messages, such as "--b1". Failures return WRONG_USAGE. */
#ifndef PRIMES_NUMBER_H
#define PRIMES_NUMBER_H

#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

/* A number that is not negative and has `most_bits` bits at most. `value` is already initialised. */
int number_read(const char *what, const char *text, int most_bits, mpz_t value);
int number_read_u64(const char *what, const char *text, uint64_t least, uint64_t most, uint64_t *value);

/* A:B, where A <= B; or one number, which is both ends. */
int number_read_range(const char *what, const char *text, int most_bits, mpz_t first, mpz_t last);
int number_read_range_u64(const char *what, const char *text, uint64_t least, uint64_t most, uint64_t *first,
                          uint64_t *last);

/* The exponent of a Mersenne number, from 2 to `most`: 130000001, or M130000001. It need not be prime. */
int number_read_exponent(const char *what, const char *text, uint32_t most, uint32_t *exponent);

/* Refuses an exponent that is not prime. */
int number_check_exponent(uint32_t exponent);

/* The decimal digits of a number above 0. */
size_t number_digits(const mpz_t number);

#endif
