/* The two ways in which a device raises 2 to a power modulo a candidate. */
#ifndef PRIMES_TF_ARITHMETIC_H
#define PRIMES_TF_ARITHMETIC_H

#include <stdint.h>

/* Begin with 2^start, and square `steps` times. A square is doubled if its bit of `doublings` is set: the last step has
   bit 0. The candidate is a factor if the result is 1. */
typedef struct powering {
    int start, steps;
    uint32_t doublings;
    int shift;     /* for tf_doubles.cl */
    int most_bits; /* of the candidates that this form of the code can take */
} powering;

typedef struct arithmetic {
    const char *name;
    const char *code; /* defines word, residue, modulus, modulus_of, first_residue, squared and is_one */
    powering (*plan)(uint32_t exponent, int bits); /* for candidates of exactly `bits` bits, fewer than the exponent */
} arithmetic;

extern const arithmetic IN_INTEGERS, IN_DOUBLES;

#endif
