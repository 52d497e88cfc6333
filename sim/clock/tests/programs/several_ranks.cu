// Scenarios of several ranks. Rank 0 times each figure, which is a phase of the trace as well.
#include "timed.h"

#include <mpi.h>
#include <unistd.h>

static int rank, ranks;

#define FIGURE(name, ...)                                                                          \
    {                                                                                              \
        MPI_Barrier(MPI_COMM_WORLD);                                                               \
        MPI_Barrier(MPI_COMM_WORLD);                                                               \
        halolab_sim_mark(name);                                                                    \
        double start = MPI_Wtime();                                                                \
        __VA_ARGS__;                                                                               \
        double end = MPI_Wtime();                                                                  \
        halolab_sim_mark("between");                                                               \
        if (rank == 0)                                                                             \
            say(name, end - start);                                                                \
    }

static void there_and_back(void *buffer, size_t bytes, int other) {
    if (rank == 0)
        MPI_Send(buffer, (int)bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    if (rank == 0 || rank == other)
        MPI_Recv(buffer, (int)bytes, MPI_BYTE, other - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == other)
        MPI_Send(buffer, (int)bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

static void across_in_pairs(void *buffer) {
    int other = (rank + ranks / 2) % ranks;
    if (rank > other)
        MPI_Send(buffer, (int)MIB, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(buffer, (int)MIB, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void run_kernel(float *values) {
    launch(values, MIB, 0);
    OK(cudaDeviceSynchronize());
    MPI_Barrier(MPI_COMM_WORLD);
}

// For four ranks on two nodes.
static void messages(void) {
    float *shared = on_gpu(0, MIB), *device = on_gpu(rank % 2, MIB), *host = pinned(MIB);
    FIGURE("tiny-within", there_and_back(host, 0, 1));
    FIGURE("tiny-between", there_and_back(host, 0, 2));
    FIGURE("device-within", there_and_back(device, MIB, 1));
    FIGURE("device-between", there_and_back(device, MIB, 2));
    FIGURE("host-between", there_and_back(host, MIB, 2));
    FIGURE("two-at-once", across_in_pairs(host));
    FIGURE("own-gpus", run_kernel(device));
    OK(cudaSetDevice(0));
    FIGURE("shared-gpus", run_kernel(shared));
}

// Ranks share GPUs and the network, and poll for as long as real time has it.
static void ring(void) {
    size_t bytes = (size_t)(rank + 1) << 14;
    float *field = on_gpu(0, MIB / 8), *halos[] = {on_gpu(0, MIB / 8), pinned(MIB / 8)};
    unsigned seed = (unsigned)getpid();
    for (int step = 0; step < 6; step++) {
        MPI_Request requests[4];
        launch(field, bytes, 0);
        OK(cudaDeviceSynchronize());
        for (int side = 0; side < 2; side++) {
            int neighbour = (rank + (side ? 1 : ranks - 1)) % ranks;
            usleep(rand_r(&seed) % 500);
            MPI_Irecv(halos[side], MIB / 8, MPI_BYTE, neighbour, side, MPI_COMM_WORLD,
                      &requests[side]);
            MPI_Isend(field, (int)bytes, MPI_BYTE, neighbour, !side, MPI_COMM_WORLD,
                      &requests[2 + side]);
        }
        for (int left = 4, index, done; left > 0; left -= done)
            MPI_Testany(4, requests, &index, &done, MPI_STATUS_IGNORE);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        int sum;
        MPI_Allreduce(&step, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {{"messages", messages}, {"ring", ring}, {}};
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    run_named(scenarios, arguments[1]);
    MPI_Finalize();
}
