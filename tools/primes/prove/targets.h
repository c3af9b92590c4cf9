/* The numbers that a command names: a Mersenne exponent, an expression, or a candidate file. */
#ifndef PRIMES_PROVE_TARGETS_H
#define PRIMES_PROVE_TARGETS_H

#include <stdbool.h>
#include <stdint.h>

/* The longest transform holds a little more. */
enum { LARGEST_EXPONENT = 1100000000 };
#define EXPONENT_LIMIT "the exponent may be %d at most"

/* k*2^n + c, as it was given, so k may be even. A twin has c = 1, and stands for both signs. */
typedef struct target {
    uint64_t k;
    uint32_t n;
    int8_t c;
    bool is_twin;
} target;

typedef struct targets {
    target *list; /* from malloc */
    uint64_t count;
    const char *path; /* of the file, or NULL */
    char *typed;      /* the expression without its blanks, or NULL */
} targets;

/* `read` starts as zeros. Free it even after a failure. */
int targets_read_exponent(const char *text, targets *read);
int targets_read(const char *text, targets *read);
void targets_free(targets *targets);

/* A CRC of the numbers. */
uint32_t targets_checksum(const targets *targets);

#endif
