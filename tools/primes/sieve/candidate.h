/* Candidates k*2^n+1 and k*2^n-1, and the ABC, ABCD and NewPGen files that list them. Nothing here knows of sieving, so
   any job may read these files. docs/primes-sieve.md has the formats. */
#ifndef PRIMES_SIEVE_CANDIDATE_H
#define PRIMES_SIEVE_CANDIDATE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { LARGEST_N = INT32_MAX, MOST_LISTED = 1 << 28 };

/* A twin candidate is both numbers, and falls with either. */
typedef enum form { FORM_PLUS = 1, FORM_MINUS = 2, FORM_TWIN = FORM_PLUS | FORM_MINUS } form;

static inline const char *form_name(form form) { return form == FORM_PLUS ? "+1" : form == FORM_MINUS ? "-1" : "twin"; }

typedef struct candidate {
    uint64_t k; /* from 1; a file's may be even */
    uint32_t n;
    form form;
} candidate;

typedef enum candidate_format { FORMAT_ABC, FORMAT_ABCD, FORMAT_NEWPGEN } candidate_format;

typedef struct candidate_file {
    candidate *candidates; /* from malloc, in the file's order; there may be none */
    uint64_t count;
    candidate_format format;
    form form;          /* that of its last header, or 0 if each line has its own sign */
    uint64_t sieved_to; /* 0 if the file does not say */
} candidate_file;

/* Reads a whole file, or says which line is wrong. Free `candidates` in either case. */
int candidates_read(const char *path, candidate_file *file);

/* Writes candidates one at a time. Files are shortest if each form's come together, sorted by k or by n. */
typedef struct candidate_writer {
    FILE *to;
    candidate_format format;
    uint64_t sieved_to;
    bool has_both_signs; /* for ABC: there are candidates of +1 and of -1. NewPGen has one form a file */
    bool is_by_k;        /* for ABCD: there is a header for each k, and not for each n */
    candidate last;      /* starts as zeros */
} candidate_writer;

void candidates_put(candidate_writer *writer, candidate next);

/* If nothing was put, writes a header alone, of this form. */
void candidates_end(candidate_writer *writer, form form);

#endif
