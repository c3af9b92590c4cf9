/* What a kind of sequence, with its check, does for a chain; and what the chain does for it. */
#ifndef PRIMES_PROVE_SEQUENCE_H
#define PRIMES_PROVE_SEQUENCE_H

#include "chain.h"
#include "count.h"

/* The ring's registers. A sequence has the last three to itself. */
enum { VALUE, PRODUCT, START, SCRATCH, REGISTERS };

typedef struct sequence {
    const char *check_name;

    /* Queues the first value into VALUE, for a k above 1. */
    int (*seed)(chain *chain);

    /* Plans the way on from `checked`, after a check. */
    void (*plan)(chain *chain, bool has_failed);

    /* Optional: the registers other than VALUE, from a snapshot and into one. */
    int (*load)(chain *chain, const snapshot *from);
    int (*read)(chain *chain, snapshot *into);

    /* Queues up to `most` products, or one more, and counts them. There are none if it can only wait for a check. */
    int (*queue)(chain *chain, int64_t most, int64_t *products);

    /* After each slice whose round-off was low: checks if it is time, and calls chain_pass or sets `has_failed`. */
    int (*inspect)(chain *chain, bool *has_failed);
} sequence;

/* Brings `recent` up to the registers, if it is behind. */
int chain_read(chain *chain);

void chain_pass(chain *chain, int64_t position, const mpz_t value);

/* Abandons the Jacobi check, if one is under way. */
void chain_drop_jacobi(chain *chain);

/* The number of the bit below k's highest. */
static inline int second_bit(uint64_t k) { return bit_length(k) - 2; }

/* Sets a register to a small number. */
int chain_set(chain *chain, int to, long value);

#endif
