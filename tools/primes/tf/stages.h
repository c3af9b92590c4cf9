/* Which candidates a job searches: a stage for each bit level, cut into the frame's units. */
#ifndef PRIMES_TF_STAGES_H
#define PRIMES_TF_STAGES_H

#include "searcher.h"

/* Factors 2kp+1 between 2^low_bits and 2^high_bits, with k from first_k to last_k. */
typedef struct assignment {
    uint32_t exponent;
    int low_bits, high_bits;
    uint128 first_k, last_k;
} assignment;

/* Candidates that all have the same number of bits. A level above the square root of 2^p-1 is mirrored: the stage has
   the cofactors, which are fewer, and goes down through them so that the factors still come in ascending order. */
typedef struct stage {
    uint128 first_k, count;
    uint64_t first_unit, units;
    bool is_mirrored;
} stage;

typedef struct stages {
    stage list[MOST_BITS];
    int count;
    uint64_t units, unit_length;
    uint128 candidates;
    double ghz_days;
    bool is_complete; /* whether the limits on k leave out nothing between the two powers of two */
    bool is_outside;  /* whether they leave out everything */
} stages;

void stages_plan(const assignment *assignment, stages *stages);

/* The candidates of `count` units from `first`, or of those among them that are in the stage. Returns how many. */
uint64_t stage_part(const stages *stages, const stage *stage, uint64_t first, uint64_t count, uint128 *first_k);

#endif
