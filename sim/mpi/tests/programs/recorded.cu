// Calls for test_trace.c to find in the traces of three ranks. Ranks 0 and 1 share a node.
#include "ranks.h"

static void messages(int *device) {
    MPI_Datatype column;
    MPI_Type_vector(2, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Send(device, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    if (rank == 0) {
        MPI_Request request;
        MPI_Isend(device + 1, 2, MPI_INT, 2, 0, WORLD, &request);
        MPI_Sendrecv(device, 1, column, 1, 0, device + 4, 1, MPI_INT, 1, 0, WORLD,
                     MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Recv(device, 1, column, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Bsend(device, 1, MPI_INT, 0, 0, WORLD);
    } else {
        MPI_Recv(device, 4, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

int main(int count, char **arguments) {
    static char attached[1024];
    start(count, arguments);
    MPI_Buffer_attach(attached, sizeof attached);
    int *device;
    cudaMalloc(&device, 8 * sizeof *device);
    messages(device);
    MPI_Barrier(WORLD);
    MPI_Bcast(device, 1, MPI_INT, 1, WORLD);
    MPI_Reduce(device, device + 1, 1, MPI_INT, MPI_BOR, 2, WORLD);
    MPI_Scan(MPI_IN_PLACE, device, 1, MPI_INT, MPI_BOR, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, device, 1, MPI_INT, WORLD);
    return finish();
}
