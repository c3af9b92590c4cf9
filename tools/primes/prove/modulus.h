/* What the host does with a whole number k*2^n + c. Each takes a few passes over it, and no large product. */
#ifndef PRIMES_PROVE_MODULUS_H
#define PRIMES_PROVE_MODULUS_H

#include <stddef.h>

#include "ring/ring.h"

/* M127, 2^128+1 or 3*2^5-1; and the last without its short name for Mersenne numbers. */
void modulus_name(form form, char *name, size_t room);
void modulus_spell(form form, char *text, size_t room);

/* Divides a residue by a small number that shares no factor with the modulus. */
void modulus_divide(mpz_t value, unsigned long divisor, const mpz_t modulus);

/* Turns 3^(N+1) into 3^(N-1), even if 3 divides N. */
void modulus_divide_power_by_nine(mpz_t value, const mpz_t modulus);

/* The least odd prime whose Jacobi symbol is -1, for a modulus that is not a square. */
int modulus_proth_base(const mpz_t modulus);

/* P for the Lucas-Lehmer-Riesel test, for a modulus that 3 does not divide: 4, or if 3 divides k, Roedseth's. */
int modulus_riesel_base(const mpz_t modulus, form form);

#endif
