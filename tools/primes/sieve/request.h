/* What the user asks of the sieve: its options, and the candidates that they give. */
#ifndef PRIMES_SIEVE_REQUEST_H
#define PRIMES_SIEVE_REQUEST_H

#include "arguments.h"
#include "set.h"

typedef enum printing { PRINT_ALL, PRINT_FIRST, PRINT_NONE } printing;

typedef struct request {
    set set;
    uint64_t p_first, p_last; /* from 2. There are none if the last is below the first */
    uint64_t sieved_to;       /* by the input's own account */
    printing printing;
    const char *output; /* or NULL */
    candidate_format format;
} request;

extern const option sieve_options[];

/* Free the set in any case. */
int request_read(const arguments *given, request *request);

#endif
