// Making communicators. Open MPI would spin while it waits for the other ranks, so they meet first.
#include "sim/mpi/collective.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/placement.h"

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *made) {
    TRY(collective_meet(__func__, comm));
    return PMPI_Comm_dup(comm, made);
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *made) {
    TRY(collective_meet(__func__, comm));
    return PMPI_Comm_create(comm, group, made);
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm *made) {
    TRY(collective_meet(__func__, comm));
    return PMPI_Comm_split(comm, colour, key, made);
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made) {
    (void)info;
    if (type != MPI_COMM_TYPE_SHARED && type != MPI_UNDEFINED)
        halolab_sim_unsupported("MPI_Comm_split_type with a type other than MPI_COMM_TYPE_SHARED");
    TRY(collective_meet(__func__, comm));
    return PMPI_Comm_split(comm, type == MPI_UNDEFINED ? MPI_UNDEFINED : this_node(), key, made);
}

int MPI_Cart_create(MPI_Comm comm, int dimensions, const int sizes[], const int periodic[],
                    int reorder, MPI_Comm *made) {
    TRY(collective_meet(__func__, comm));
    return PMPI_Cart_create(comm, dimensions, sizes, periodic, reorder, made);
}

int MPI_Cart_sub(MPI_Comm comm, const int kept[], MPI_Comm *made) {
    TRY(collective_meet(__func__, comm));
    return PMPI_Cart_sub(comm, kept, made);
}
