/* What a test found, as a line for people and as fields for PrimeNet. */
#ifndef PRIMES_PROVE_OUTCOME_H
#define PRIMES_PROVE_OUTCOME_H

#include "chain.h"
#include "job.h"

typedef enum verdict { COMPOSITE, PROBABLY_PRIME, PRIME, UNFINISHED } verdict;

/* The conventions for residues, which docs/primes-prove.md defines. */
typedef enum residue_kind {
    NO_RESIDUE,
    LL_RESIDUE,
    PRP_RESIDUE,
    PROTH_RESIDUE,
    FERMAT_RESIDUE,
    LLR_RESIDUE
} residue_kind;

enum { RESIDUE_LIMBS = 32 };

/* Its bytes are a finding, and so are kept in checkpoints. */
typedef struct outcome {
    verdict verdict;
    residue_kind residue_kind;
    uint64_t residue[RESIDUE_LIMBS]; /* the low ones */
    uint64_t digits;                 /* of a prime or a probable one */
    int64_t squarings;               /* of an unfinished test */
    errors errors;
    int64_t length;
    char path[8];
} outcome;

/* `residue` may be NULL for NO_RESIDUE. */
void outcome_set(outcome *outcome, verdict verdict, residue_kind kind, const mpz_t residue, const mpz_t modulus);

void outcome_print(const outcome *outcome, job *job, const char *name);

/* For ll and prp. */
void outcome_record(const outcome *outcome, int64_t exponent, struct cJSON *result);

#endif
