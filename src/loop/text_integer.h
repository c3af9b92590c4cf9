/* The arguments of a loop from text, and the integer expressions that its clauses make of them. */
#ifndef LOOP_TEXT_INTEGER_H
#define LOOP_TEXT_INTEGER_H

#include <shoal/kernel.h>

#include "kernel/lexeme.h"

/* A place in a loop's clauses, and what their names stand for. */
typedef struct clause_reader {
    lexeme at;
    const shoal_argument *arguments;
    int argument_count;
} clause_reader;

/* The refusal for clauses that do not go on with `wanted`. */
int fail_to_read(const clause_reader *reader, const char *wanted);

/* Reads a name that stands for any argument; for an array; for real elements in host memory; or for just one. */
int read_argument(clause_reader *reader, const shoal_argument **found);
int read_array_argument(clause_reader *reader, const shoal_argument **found);
int read_memory_argument(clause_reader *reader, const shoal_argument **found);
int read_number_argument(clause_reader *reader, const shoal_argument **found);

/* Reads an expression of whole numbers with + - * / % << and parentheses, computed in int64_t. */
int read_integer_expression(clause_reader *reader, int64_t *value);

#endif
