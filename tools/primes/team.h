/* The ranks that mpirun started, or this process alone. Rank 0 is the leader. */
#ifndef PRIMES_TEAM_H
#define PRIMES_TEAM_H

#include "bytes.h"

/* Starts MPI, but only if a launcher has started several ranks. */
int team_join(void);
void team_leave(void);

int team_rank(void);
int team_size(void);
int team_rank_on_machine(void);

/* One thread at a time may use these two. Receiving waits, replaces the message, and gives its sender. */
void team_send(int rank, const bytes *message);
int team_receive(bytes *message);

#endif
