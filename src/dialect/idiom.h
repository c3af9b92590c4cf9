/* What headers expand the C library's macros to, and C++'s casts, rewritten as plain C before anything reads them. */
#ifndef DIALECT_IDIOM_H
#define DIALECT_IDIOM_H

#include "dialect/token.h"

/* Replaces the tokens that tokens_read made. The caller frees them, even after a failure. */
int idioms_rewrite(token **tokens, int *count, bool is_cplusplus);

#endif
