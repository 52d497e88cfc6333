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

// Rank 1 gives nothing, and the root's buffer has gaps.
static void uneven(int *device) {
    const int counts[] = {1, 0, 2}, offsets[] = {5, 4, 1};
    MPI_Gatherv(device + 8, counts[rank], MPI_INT, device, counts, offsets, MPI_INT, 0, WORLD);
    MPI_Bcast(device, 0, MPI_INT, 0, WORLD);
}

static void modes(int *device) {
    MPI_Request request;
    if (rank == 0) {
        MPI_Ssend_init(device, 1, MPI_INT, 1, 0, WORLD, &request);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
        MPI_Request_free(&request);
    } else if (rank == 1) {
        MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(device, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

static void pack_with(const void *buffer, MPI_Datatype type, int *device) {
    int position = 4;
    MPI_Type_commit(&type);
    MPI_Pack(buffer, 1, type, device + 8, 32, &position, WORLD);
    MPI_Type_free(&type);
}

static void layouts(int *device) {
    MPI_Datatype type;
    const int sizes[] = {2, 4}, part[] = {2, 2}, starts[] = {0, 1}, ones[] = {1, 1};
    MPI_Type_create_subarray(2, sizes, part, starts, MPI_ORDER_C, MPI_INT, &type);
    pack_with(device, type, device);
    MPI_Type_vector(2, 1, -3, MPI_INT, &type);
    pack_with(device + 4, type, device);
    // From two buffers, by their addresses.
    int *first, *second;
    cudaMallocHost(&first, 16);
    cudaMallocHost(&second, 16);
    const MPI_Aint addresses[] = {(MPI_Aint)(first + 1), (MPI_Aint)(second + 1)};
    const MPI_Datatype parts[] = {MPI_INT, MPI_INT};
    MPI_Type_create_struct(2, ones, addresses, parts, &type);
    pack_with(MPI_BOTTOM, type, device);
}

int main(int count, char **arguments) {
    static char attached[1024];
    start(count, arguments);
    MPI_Buffer_attach(attached, sizeof attached);
    int *device;
    cudaMalloc(&device, 16 * sizeof *device);
    messages(device);
    MPI_Barrier(WORLD);
    MPI_Bcast(device, 1, MPI_INT, 1, WORLD);
    MPI_Reduce(device, device + 1, 1, MPI_INT, MPI_BOR, 2, WORLD);
    MPI_Scan(MPI_IN_PLACE, device, 1, MPI_INT, MPI_BOR, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, device, 1, MPI_INT, WORLD);
    uneven(device);
    modes(device);
    if (rank == 2)
        layouts(device);
    return finish();
}
