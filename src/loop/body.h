/* What is known of one shoal_for in the source. It is worked out on the first run, and kept at the call site. */
#ifndef LOOP_BODY_H
#define LOOP_BODY_H

#include "dialect/unit.h"
#include "loop/job.h"

typedef struct body {
    unit unit; /* its k-th symbol is the k-th clause */

    bool is_light;       /* it is short and holds no loop, so several iterations a thread pay */
    bool is_elementwise; /* the innermost index is in subscripts only as a last [i], so accesses can merge */
    uint64_t
        needs_type; /* a bit for each clause whose rows are used as C arrays, so that their length is compiled in */

    atomic_uint refused; /* a bit for each dialect that could not compile it */
    atomic_bool has_warned;
} body;

/* Finds the site's body. The first time, it checks the rules that hold on every device. */
int body_find(shoal_site *site, const job *job, body **found);

/* Whether a use of listed memory is an element, or a row that is used as a pointer to its elements. */
bool body_can_flatten(const body *body, const shoal_clause *clause, int at);

#endif
