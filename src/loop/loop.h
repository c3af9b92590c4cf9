/* The way in for loops that have no serial copy. */
#ifndef LOOP_LOOP_H
#define LOOP_LOOP_H

#include <shoal/loop.h>

/* Runs a loop as shoal_for does, but always as a kernel: on serial, on one thread. It returns a failure, and never
   aborts. `checks_subscripts` checks them even without SHOAL_CHECK. */
int loop_run_compiled(shoal_site *site, shoal_clause *const *clauses, int checks_subscripts);

#endif
