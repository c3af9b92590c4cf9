/* The uses of listed memory that every iteration is sure to make. Each has a short program for a stack, which gives
   its subscripts from the indices and the values of one run. In an inner loop, it describes the first pass. */
#ifndef LOOP_ACCESS_H
#define LOOP_ACCESS_H

#include "dialect/unit.h"
#include "loop/job.h"

/* Accesses beyond these limits are left out. */
enum { MOST_ACCESSES = 24, MOST_STEPS = 48 };

typedef enum access_step_kind {
    STEP_NUMBER,
    STEP_INDEX,   /* pushes the index of a range */
    STEP_VALUE,   /* pushes a val() clause */
    STEP_ELEMENT, /* replaces a subscript with that element of an in() clause */
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_NARROW, /* gives up unless the number fits an int, since its type may be no wider */
    STEP_REQUIRE /* pops a number. Unless that is above 0, an inner loop has no pass, and the access is not made */
} access_step_kind;

typedef struct access_step {
    access_step_kind kind;
    int32_t operand; /* the number, the range or the clause */
} access_step;

typedef struct memory_access {
    int clause;
    bool reads, writes;
    bool may_be_masked;   /* a write that, in some iterations, may only put back what was there */
    bool is_placed;       /* the steps leave its subscripts; otherwise they leave nothing */
    int at, members, end; /* its tokens, of which those from `members` on pick a part of a struct */
    int step_count;
    access_step steps[MOST_STEPS];
} memory_access;

typedef struct accesses {
    int count;
    memory_access list[MOST_ACCESSES];
} accesses;

void accesses_find(accesses *found, const unit *unit, const job *job);

#endif
