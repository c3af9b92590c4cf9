/* The value of an expression in whole numbers. number.h has the language. */
#ifndef PRIMES_EXPRESSION_H
#define PRIMES_EXPRESSION_H

#include <stdio.h>

#include <gmp.h>

/* Returns NULL, or else what is wrong and its cure, to follow a quotation of the text. */
const char *expression_evaluate(const char *text, mpz_t value);

#endif
