#include "team.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

#include "module/transport.h"
#include "report.h"

#define OR_APART "; or give --no-mpi, and each rank a job of its own"

enum { LONGEST_PIECE = 1 << 30 }; /* MPI counts in ints */
static const double shortest_nap = 20e-6, longest_nap = 1e-3;

static const transport *mpi;
static int rank, size = 1, rank_on_machine;

/* As Open MPI's launcher, MPICH's and Slurm's say it. */
static long launched_ranks(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        const char *count = getenv(names[k]);
        if (count) return strtol(count, NULL, 10);
    }
    return 1;
}

int team_join(void) {
    const long launched = launched_ranks();
    if (launched < 2) return 0;
    void *module = dlopen(TRANSPORT_MODULE, RTLD_NOW | RTLD_GLOBAL);
    mpi = module ? dlsym(module, TRANSPORT_SYMBOL) : NULL;
    if (!mpi)
        return fail("%ld ranks were started, but this build cannot use MPI (%s), so each would repeat the work: "
                    "install MPI's headers (libopenmpi-dev) and build again" OR_APART,
                    launched, dlerror());
    if (!mpi->start(&rank, &size, &rank_on_machine))
        return fail("this MPI lacks MPI_THREAD_SERIALIZED: build with one that has it" OR_APART);
    if (size > 1) return 0;
    return fail("%ld ranks were started, but MPI sees one, so each would repeat the work: use the mpirun of the MPI "
                "that " PROGRAM_NAME " was built with" OR_APART,
                launched);
}

void team_leave(void) {
    if (mpi) mpi->finish();
}

int team_rank(void) { return rank; }
int team_size(void) { return size; }
int team_rank_on_machine(void) { return rank_on_machine; }

static int piece_of(size_t left) { return left < LONGEST_PIECE ? (int)left : LONGEST_PIECE; }

void team_send(int to, const bytes *message) {
    mpi->send(to, &message->size, sizeof message->size);
    for (size_t at = 0; at < message->size; at += LONGEST_PIECE)
        mpi->send(to, message->data + at, piece_of(message->size - at));
}

/* It naps, since a rank that waits inside MPI keeps a core busy. */
int team_receive(bytes *message) {
    int from;
    double nap = shortest_nap;
    while ((from = mpi->poll()) < 0) {
        clock_sleep(nap);
        nap = fmin(1.5 * nap, longest_nap);
    }
    size_t length;
    mpi->receive(from, &length, sizeof length);
    message->size = 0;
    bytes_extend(message, length);
    for (size_t at = 0; at < length; at += LONGEST_PIECE) mpi->receive(from, message->data + at, piece_of(length - at));
    return from;
}
