/* A group kernel's declaration: where it is in its source, and what its parameters take. */
#ifndef KERNEL_SIGNATURE_H
#define KERNEL_SIGNATURE_H

#include "array/type.h"
#include "kernel/lexeme.h"

enum { KERNEL_PARAMETERS = 64 };

typedef struct parameter {
    lexeme first, name;
    shoal_type type; /* of a number, or of an array's elements */
    bool is_array, says_global;
} parameter;

typedef struct signature {
    lexeme keyword, name, body; /* SHOAL_KERNEL, the name and `{` */
    int count;
    parameter parameters[KERNEL_PARAMETERS];
} signature;

/* `defines` holds #define lines, which may name the types of parameters. The signature points into `source`. */
int signature_read(signature *signature, const char *source, const char *name, const char *defines);

/* The first lexeme at or after `at` that is in no directive. */
lexeme outside_directives(lexeme at);

/* Reads the words of one of C's real types, such as `unsigned short` or `int64_t`, or gives SHOAL_NO_TYPE. */
shoal_type read_real_type(lexeme *at);

#endif
