// Each MPI rank drives a GPU of its own. With an argument, the last one makes a mistake.
#include <mpi.h>
#include <stdio.h>

__global__ void store(int *memory, int value) {
    *memory = value; // @store
}

int main(int count, char **arguments) {
    int rank, ranks, value, sum, *memory;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    cudaSetDevice(rank);
    cudaMalloc(&memory, sizeof value);                                     // @allocate
    store<<<1, 1>>>(memory + (count > 1 && rank == ranks - 1), 10 + rank); // @launch
    cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost);
    MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d", sum);
    MPI_Finalize();
}
