/* Arithmetic modulo k*2^n + c, on numbers that stay on the current device.

   A ring has a few numbered registers. Its operations only queue their work, and their results are right only if
   ring_round_off then stays under ROUND_OFF_LIMIT. Functions that return int give 0, or report why and give the exit
   status. */
#ifndef PRIMES_RING_RING_H
#define PRIMES_RING_RING_H

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

#define ROUND_OFF_LIMIT 0.4

typedef struct form {
    uint64_t k; /* odd */
    int64_t n;
    int c; /* 1 or -1 */
} form;

void modulus_set(mpz_t modulus, form form);

typedef enum ring_path { PATH_BEST, PATH_PLAIN, PATH_TUNED } ring_path;

typedef struct ring ring;

/* The shortest length in words that is safe for the form on the current device, and the next one after `length`. 0
   means that there is none: the number is too large for the first, or too small to fill the next. */
int64_t ring_first_length(form form, ring_path path);
int64_t ring_next_length(form form, int64_t length);

/* A number under 1000 bits goes to GMP, whatever the length and path. A length may be too short to be safe, down to
   28 bits a word. The registers start at 0. */
int ring_create(form form, int64_t length, ring_path path, int registers, ring **made);
void ring_free(ring *ring);

/* "gmp", "plain" or "tuned". */
const char *ring_path_name(const ring *ring);

/* Values are from 0 to the modulus less 1. ring_get waits for the queue. */
int ring_set(ring *ring, int to, const mpz_t value);
int ring_get(ring *ring, int from, mpz_t value);
int ring_copy(ring *ring, int to, int from);

/* x <- x^2 + addend, `count` times. The addend is small. Long runs are the fastest. */
int ring_square(ring *ring, int x, int64_t count, int addend);

/* x <- x * by + addend. They may be one register. */
int ring_multiply(ring *ring, int x, int by, int addend);

/* The worst round-off since the last call, from 0 to 0.5. It waits for the queue. */
int ring_round_off(ring *ring, double *worst);

#endif
