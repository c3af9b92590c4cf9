/* Reads a formula, a subset of Python, into instructions for a stack of terms. */
#ifndef FORMULA_PARSE_H
#define FORMULA_PARSE_H

#include "formula/scanner.h"

typedef enum action {
    DO_NUMBER, /* these push the instruction's word */
    DO_TEXT,
    DO_NAME,
    DO_NONE, /* for a part of a slice that is left out */
    DO_ELLIPSIS,
    DO_PREFIX, /* `count` is the operation */
    DO_INFIX,
    DO_MATMUL,
    DO_ATTRIBUTE,
    DO_KEYWORD, /* names the argument on top */
    DO_CALL,    /* a function, then `count` arguments */
    DO_INDEX,
    DO_SLICE, /* these gather `count` terms into one */
    DO_TUPLE,
    DO_LIST,
    DO_UNPACK, /* pushes a term's `count` items, the first on top */
    DO_ASSIGN,
    DO_DISCARD /* ends a statement that is only a call, such as random.seed(1) */
} action;

typedef struct instruction {
    action action;
    int count;
    bool is_called; /* a name or an attribute that a parenthesis follows */
    word word;
} instruction;

/* Its instructions leave one term, the result. */
typedef struct program {
    instruction *instructions;
    int count, capacity;
    instruction own[32]; /* short formulas need no allocation */
} program;

/* Call parse_finish whether or not it succeeds. */
int parse_formula(const char *formula, program *program);
void parse_finish(program *program);

#endif
