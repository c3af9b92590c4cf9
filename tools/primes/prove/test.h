/* The test of one number: which chains of squarings it takes, and what their results mean. */
#ifndef PRIMES_PROVE_TEST_H
#define PRIMES_PROVE_TEST_H

#include "outcome.h"

typedef enum method { BY_LL, BY_PRP, BY_LLR } method;

enum { WHOLE_TEST = -1 };

/* Each is one chain. Their numbers are in checkpoints. */
typedef enum stage { LUCAS_LEHMER, FERMAT, PROTH, RIESEL, RIESEL_AGAIN } stage;

/* The caller sets the first two, and makes and frees the chain. */
typedef struct test {
    method method;
    int64_t iterations; /* or WHOLE_TEST */
    chain chain;
    stage stage;
    uint64_t earlier_residue; /* for RIESEL_AGAIN */
    bool is_done;
    outcome outcome;
} test;

/* It uses no device, and may be done at once. */
void test_begin(test *test, form form);
int test_advance(test *test);

/* Restore after test_begin of the same number. It gives false if the bytes make no sense. */
int test_save(test *test, FILE *to);
bool test_restore(test *test, reader from);

#endif
