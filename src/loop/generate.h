/* A loop's kernel: the translated body as a function of one iteration, inside loop_gpu.cl or loop_cpu.cl. */
#ifndef LOOP_GENERATE_H
#define LOOP_GENERATE_H

#include "device/launch.h"
#include "dialect/translate.h"
#include "loop/tiling.h"

/* Its parameters are the report, the plan and the faults; then for each clause in turn:
     memory    a buffer, its extents, and with windows the position of the buffer's first element
     a value   itself
     a number  its starting value
     bins      a buffer, their extents, and their place in a group's memory
     a list    a buffer of records, and its capacity */
int loop_kernel(device *device, const job *job, const form *form, kernel **found);

/* A group's report has an 8-byte slot for each number, and before an extreme with followers one for its rank: the lower
   the rank, the better its claim in a tie. Gives the clause's slot; for `clause_count`, the number of slots. */
int report_slot(const job *job, int clause);

/* A list's record is the iteration and the value, 8 bytes each. The first record's room holds the count. */
enum { LIST_RECORD = 16 };

/* The rest is shared with rewrite.c, which writes the body's uses of clauses. */
typedef struct request {
    const job *job;
    const form *form;
} request;

int rewrite_given(translator *t, int at);
int rewrite_declared_subscripts(translator *t, int at);

/* Writes an element's type as the body sees it. */
void write_element_type(text *out, const job *job, int clause);

#endif
