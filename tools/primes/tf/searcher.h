/* Sieves and tests runs of candidates 2kp+1 on the current device. Functions that return int give 0, or else one of the
   library's codes with its message in shoal_error(). */
#ifndef PRIMES_TF_SEARCHER_H
#define PRIMES_TF_SEARCHER_H

#include <stdbool.h>
#include <stddef.h>

#include "arithmetic.h"
#include "wide.h"

/* tf_sieve.cl says why. */
#define LONGEST_SEARCH (UINT64_C(1) << 39)

/* The candidates of `count` consecutive k, which all have the same number of bits: 95 at most, and fewer than the
   exponent. */
typedef struct search {
    const arithmetic *arithmetic;
    uint32_t exponent;
    uint128 first_k;
    uint64_t count;
    bool is_specialised; /* whether to compile a kernel for just this exponent and number of bits */
} search;

/* Each is a k, less the search's first, in ascending order. They are valid until the searcher's next call. */
typedef struct hits {
    const uint64_t *offsets;
    size_t count;
} hits;

static inline int search_bits(const search *search) {
    return wide_length(candidate_of(search->exponent, search->first_k));
}

/* Searches of one arithmetic run the same code if they have the same form. */
static inline int search_form(const search *search) {
    return search->arithmetic->plan(search->exponent, search_bits(search)).most_bits;
}

typedef struct searcher searcher;

int searcher_create(const char *device, bool has_groups, searcher **made);
int searcher_run(searcher *searcher, const search *search, hits *hits);
void searcher_free(searcher *searcher);

#endif
