/* The Jacobi check of a Lucas sequence x <- x^2 - 2, on a thread of its own, since it can take minutes.

   After the first squaring, x + 2 is a square, and x - 2 is a square times the first x^2 - 4, so their symbols are 1
   and -1, or else 0. An error makes the second 1 for good, half of the time. */
#ifndef PRIMES_PROVE_JACOBI_H
#define PRIMES_PROVE_JACOBI_H

#include <gmp.h>
#include <stdbool.h>

typedef struct jacobi jacobi;
typedef enum jacobi_answer { JACOBI_PENDING, JACOBI_PASSED, JACOBI_FAILED } jacobi_answer;

/* About how long one symbol takes. */
double jacobi_seconds(const mpz_t modulus);

/* Copies the numbers. A value that is to be squared further needs both symbols: if only x + 2 were wrong, it would
   pass, and every value after it would fail. */
int jacobi_start(const mpz_t value, const mpz_t modulus, bool takes_both, jacobi **started);

jacobi_answer jacobi_wait(jacobi *check, double most_seconds);
mpz_srcptr jacobi_value(const jacobi *check);

/* It does not wait: a thread that is still at work clears up after itself. NULL is ignored. */
void jacobi_free(jacobi *check);

#endif
