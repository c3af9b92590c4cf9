/* What the arguments of ll, prp or llr ask for. */
#ifndef PRIMES_PROVE_ORDER_H
#define PRIMES_PROVE_ORDER_H

#include "targets.h"
#include "test.h"

typedef struct order {
    method method;
    targets targets;
    int64_t iterations; /* or WHOLE_TEST */
    wishes wishes;
} order;

extern const option mersenne_options[], llr_options[];

/* `read` starts as zeros. Free its targets even after a failure. */
int order_read(method method, const arguments *given, order *read);

/* Fills in what create must tell the frame. */
void order_describe(const order *order, job *job);

/* The same number with an odd k. */
static inline form form_of(target target) {
    const int twos = __builtin_ctzll(target.k);
    return (form){target.k >> twos, (int64_t)target.n + twos, target.c};
}

/* Whether the ring surely leaves the number to GMP. */
static inline bool needs_no_device(target target) { return target.n < 1000 - 64; }

#endif
