/* Writes the candidates of a set that are not struck out. */
#ifndef PRIMES_SIEVE_SURVIVORS_H
#define PRIMES_SIEVE_SURVIVORS_H

#include "set.h"

/* The file at `path` is replaced whole, or not at all. */
int survivors_write(const set *set, const char *path, candidate_format format, uint64_t sieved_to);

#endif
