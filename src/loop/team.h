/* A loop that several processes share. Each takes a stretch of the outer range, in the order of their ranks. A search
   does so in rounds, so that none runs far past a hit. */
#ifndef LOOP_TEAM_H
#define LOOP_TEAM_H

#include "loop/body.h"

typedef struct rounds {
    int64_t low, high; /* the outer range's own bounds */
    int64_t next, length;
    double start;
} rounds;

void team_start(rounds *rounds, const job *job);

/* Narrows the job to this process's share of the next round. */
void team_share(rounds *rounds, job *job);

/* Every process calls this with its own status, and all get the first failure or the combined results. It restores the
   outer range. `body` may be NULL after a failure. */
int team_combine(rounds *rounds, job *job, const body *body, int status, bool *has_more);

#endif
