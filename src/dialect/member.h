/* A given name may be a member, such as `a->b.c`. The block's uses of it become one token, which spells that name. */
#ifndef DIALECT_MEMBER_H
#define DIALECT_MEMBER_H

#include "dialect/unit.h"

/* Before skimming. Each of the `names` follows the 0 of the last. */
int members_join(unit *unit, const char *names, int count);

/* After it: fails if the unit declares a name that a member starts with, since a use could then mean either. */
int members_check(const unit *unit, int count);

#endif
