/* The rules that a body must keep on every device, serial too, for its iterations to be independent. */
#ifndef LOOP_RULES_H
#define LOOP_RULES_H

#include "dialect/unit.h"
#include "loop/job.h"

#define ASSIGNMENTS "= += -= *= /= %= ^= |= &= <<= >>= ++ --"

int rules_check(const unit *unit, const job *job);

/* Checks the use at token `at` of a minimum or maximum variable, or of one that travels with it. */
int rules_check_extreme(const unit *unit, const job *job, int at);

/* Whether that use is in a comparison with <= or >=. */
bool rules_replaces_ties(const unit *unit, int at);

/* Whether the use at `at` of a member that is listed as read-only assigns it; or hands it to a pointer that is not to
   const, through which it could be assigned. */
bool rules_assigns_member(const unit *unit, const shoal_clause *clause, int at);
bool rules_exposes_member(const unit *unit, const shoal_clause *clause, int at);

/* The part of an expression statement, between its commas, that holds `at`. False if it is in no such statement. */
bool rules_find_part(const unit *unit, int at, int *first, int *end);

#define fail_break_without_first() \
    fail(SHOAL_ERROR_LOOP,         \
         "`break` would end the whole loop: add first() to search, or use `continue` to end one iteration")

#endif
