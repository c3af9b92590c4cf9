/* The header of a candidate file, as a pattern that the values on each later line fill in. */
#ifndef PRIMES_SIEVE_CANDIDATE_HEADER_H
#define PRIMES_SIEVE_CANDIDATE_HEADER_H

#include "candidate.h"

/* Holds any k, and any difference of two. */
__extension__ typedef __int128 line_value;

enum { MOST_VARIABLES = 4 };

/* `factor` times a variable, from 0 for $a; or `factor` itself if `variable` is negative. */
typedef struct term {
    int variable;
    line_value factor;
} term;

/* k*base^n+c */
typedef struct pattern {
    term k, base, n, c;
    bool is_twin;
    int variable_count;
} pattern;

typedef struct header {
    candidate_format format;
    pattern pattern;
    uint64_t sieved_to;
    line_value values[MOST_VARIABLES]; /* ABCD's first candidate */
} header;

/* Lines come in lower case, and with no blank before them. The functions that return text give NULL, or else what is
   wrong and its cure. */
bool is_header(const char *line);
const char *header_read(const char *line, const char *comment, header *header);

/* The whole of `text` is one value for each variable. */
const char *pattern_read_values(const pattern *pattern, const char *text, line_value *values);
const char *pattern_fill(const pattern *pattern, const line_value *values, candidate *filled);

/* 0 if it depends on the values. */
form pattern_form(const pattern *pattern);

#endif
