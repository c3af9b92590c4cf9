/* One number k*2^n+1 or k*2^n-1, as a person has typed it: a product, a name such as M127, or any small expression. */
#ifndef PRIMES_PROVE_TYPED_H
#define PRIMES_PROVE_TYPED_H

#include "targets.h"

int typed_read(const char *text, target *read);

/* The text without its blanks, from malloc. */
char *typed_tidy(const char *text);

#endif
