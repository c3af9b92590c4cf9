/* Known factors, which a sound device finds. */
#ifndef PRIMES_SIEVE_SELF_TEST_H
#define PRIMES_SIEVE_SELF_TEST_H

#include "job.h"

int sieve_self_test(job *job);

#endif
