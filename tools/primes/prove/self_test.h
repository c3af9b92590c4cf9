/* A trial of the very ring that a test will use, with an answer that the host can check in a few passes. */
#ifndef PRIMES_PROVE_SELF_TEST_H
#define PRIMES_PROVE_SELF_TEST_H

#include "chain.h"
#include "job.h"

/* For a chain that is open and has not been advanced. */
int self_test_chain(const job *job, chain *chain);

#endif
