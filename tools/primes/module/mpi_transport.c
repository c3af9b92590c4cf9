#include <mpi.h>

#include "transport.h"

static bool start(int *rank, int *size, int *rank_on_machine) {
    int threading;
    MPI_Comm machine;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, *rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, rank_on_machine);
    MPI_Comm_free(&machine);
    return threading >= MPI_THREAD_SERIALIZED;
}

static void finish(void) { MPI_Finalize(); }

static int find_sender(void) {
    int has_come;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    return has_come ? status.MPI_SOURCE : -1;
}

static void send_to(int rank, const void *data, int size) { MPI_Send(data, size, MPI_BYTE, rank, 0, MPI_COMM_WORLD); }

static void receive_from(int rank, void *data, int size) {
    MPI_Recv(data, size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

const transport shoal_primes_transport_1 = {start, finish, find_sender, send_to, receive_from};
