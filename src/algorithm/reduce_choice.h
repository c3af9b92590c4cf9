/* Chooses a reduction's kernel and shares the work among its groups. */
#ifndef ALGORITHM_REDUCE_CHOICE_H
#define ALGORITHM_REDUCE_CHOICE_H

#include "algorithm/fuse.h"

#include "algorithm/reduce_plan.h"

/* Given the plan's slabs, length and inner, and the variant's types, fills in the rest of both, and returns the number
   of groups. The kernel is the variant's last code. */
int64_t reduce_choose(const source *source, reduce_plan *plan, variant *variant);

#endif
