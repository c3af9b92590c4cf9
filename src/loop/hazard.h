/* The mistakes that show before a loop runs, from its subscripts, ranges and values. */
#ifndef LOOP_HAZARD_H
#define LOOP_HAZARD_H

#include "loop/body.h"

typedef enum dependence {
    NO_DEPENDENCE,
    READS_ANOTHERS_WRITE, /* as in x[i] = x[i - 1] + 1 */
    UPDATES_ONE_ELEMENT   /* as in count[x[i]]++ */
} dependence;

/* An overrun is a suspicion, which a checked kernel settles. A dependence is certain. */
typedef struct hazards {
    bool may_overrun;
    dependence dependence;
    const char *written, *read; /* the clauses of a dependence, which differ if they list the same span */
} hazards;

hazards hazards_find(const body *body, const job *job);

/* Writes a dependence's cause and cure. */
void hazards_describe(const hazards *hazards, char *message, size_t size);

#endif
