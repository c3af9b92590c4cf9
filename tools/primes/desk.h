/* Where a rank takes spans and brings its news. The leader goes straight to the ledger. The others send requests, which
   a thread of the leader's answers, so that none waits for the leader's own step. */
#ifndef PRIMES_DESK_H
#define PRIMES_DESK_H

#include <pthread.h>
#include <stdatomic.h>

#include "ledger.h"

typedef struct desk {
    atomic_bool is_closed; /* no more work is wanted */

    /* The leader's. */
    ledger ledger;
    pthread_t clerk;
    atomic_int followers; /* the ranks that have not left */
    atomic_int trouble;   /* the first status other than 0 that one left with, which closes the desk */
} desk;

/* For the leader, once it has sent the job out. Closing waits until all have left, and gives `trouble`. */
void desk_open(desk *desk);
int desk_close(desk *desk);

/* As the ledger's functions. Each tells a follower whether the desk is closed, and desk_check does only that. */
entry *desk_take(desk *desk, uint64_t most);
void desk_update(desk *desk, entry *news);
void desk_check(desk *desk);

/* A follower's last request. */
void desk_leave(desk *desk, int status);

#endif
