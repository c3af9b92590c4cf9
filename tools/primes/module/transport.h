/* All that shoal-primes needs of MPI. It is a module, loaded only under a launcher, so that a plain run needs no MPI.
   Any thread may call, one at a time. MPI itself ends every rank if a call fails. */
#ifndef PRIMES_TRANSPORT_H
#define PRIMES_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>

#define TRANSPORT_MODULE "libshoal-primes-mpi.so"
#define TRANSPORT_SYMBOL "shoal_primes_transport_1"

typedef struct transport {
    /* False if this MPI cannot be called from threads. */
    bool (*start)(int *rank, int *size, int *rank_on_machine);
    void (*finish)(void);

    /* A rank that has sent something, or -1. */
    int (*poll)(void);
    void (*send)(int rank, const void *data, int size);
    void (*receive)(int rank, void *data, int size);
} transport;

#endif
