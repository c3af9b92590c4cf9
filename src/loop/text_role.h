/* What a loop's clauses do with a name, found before its arguments exist. */
#ifndef LOOP_TEXT_ROLE_H
#define LOOP_TEXT_ROLE_H

#include <stdbool.h>

typedef struct role {
    bool is_written;
    bool needs_host; /* it is a number, bins or a list, which an array cannot be */
} role;

/* Clauses that are wrong give some answer, and are refused when the loop runs. */
role role_in_clauses(const char *clauses, const char *name);

#endif
