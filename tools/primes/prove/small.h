/* Numbers to which the theorems of Proth and Riesel do not apply. Since k has 64 bits at most, all are under 2^131. */
#ifndef PRIMES_PROVE_SMALL_H
#define PRIMES_PROVE_SMALL_H

#include "outcome.h"

/* Whether k is above 2^n, n is below 3, or the number is a square, which no base has the symbol -1 for. */
bool small_applies(form form, const mpz_t number);

/* A composite gets the Fermat residue. A prime is proved below 3.3e24, and above that is only probable. */
void small_decide(const mpz_t number, outcome *outcome);

#endif
