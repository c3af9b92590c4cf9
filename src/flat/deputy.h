/* Foreign callers' work runs on threads of shoal's own. A host's thread may have a small stack or unmasked
   floating-point traps, which the drivers' compilers would not survive, and every thread that they start would inherit
   the traps. */
#ifndef FLAT_DEPUTY_H
#define FLAT_DEPUTY_H

#include "flat/status.h"

/* Waits while a deputy calls `work`, and gives the published status. Calls at the same time get a deputy each. */
int deputy_run(int (*work)(void *request), void *request);

#endif
