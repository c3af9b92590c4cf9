/* A loop's clauses, read from text into what shoal_for's macros would have made. */
#ifndef LOOP_TEXT_CLAUSES_H
#define LOOP_TEXT_CLAUSES_H

#include <shoal/kernel.h>

#include "loop/job.h"

typedef struct clause_list {
    shoal_clause clauses[LOOP_CLAUSES];
    int count;
    char *strings; /* the names and texts that the clauses point to */
    size_t strings_length;
} clause_list;

/* Free `list->strings` even after a failure. */
int clause_list_read(clause_list *list, const char *clauses, int argument_count, const shoal_argument *arguments);

#endif
