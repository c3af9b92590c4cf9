/* The clause across(communicator), which shares a loop among MPI's ranks. docs/mpi.md has the rules.
   Only programs that include this header need MPI: the library does not link it. */
#ifndef SHOAL_MPI_H
#define SHOAL_MPI_H

#include <limits.h>
#include <mpi.h>

#include "../shoal.h"

/* The rest of this file is what the clause expands to, and is not for direct use. */

static inline int shoal_mpi_gather_(const shoal_team *team, const void *own, void *all, size_t bytes) {
    return bytes > INT_MAX || MPI_Allgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE,
                                            *(const MPI_Comm *)team->context) != MPI_SUCCESS;
}

static inline shoal_team shoal_mpi_team_(const MPI_Comm *communicator) {
    shoal_team team = {0, 1, 0, shoal_mpi_gather_, communicator};
    MPI_Comm machine;
    MPI_Comm_rank(*communicator, &team.rank);
    MPI_Comm_size(*communicator, &team.size);
    MPI_Comm_split_type(*communicator, MPI_COMM_TYPE_SHARED, team.rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &team.rank_on_machine);
    MPI_Comm_free(&machine);
    return team;
}

/* clang-format off */
#define SHOAL_HAS_across SHOAL_YES_
#define SHOAL_CLAUSE_across(communicator) SHOAL_ITEM_(shoal_across, \
    (MPI_Comm shoal_communicator = communicator; const shoal_team shoal_ranks = shoal_mpi_team_(&shoal_communicator); \
     SHOAL_DESCRIBE_ONE_(shoal_across, SHOAL_CLAUSE_ACROSS, SHOAL_NO_TYPE, NULL, &shoal_ranks)), (), (), (), ())
/* clang-format on */

#endif
