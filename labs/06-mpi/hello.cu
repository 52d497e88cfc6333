// Each rank says where it is, from the host and from GPU 0 of its node.
#include <mpi.h>
#include <stdio.h>

static __global__ void greet(int rank) {
    printf("hello from a kernel of rank %d\n", rank);
}

int main(int count, char **arguments) {
    int rank, ranks, length, gpus = 0;
    char node[MPI_MAX_PROCESSOR_NAME];
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Get_processor_name(node, &length);
    cudaGetDeviceCount(&gpus);
    printf("rank %d of %d is on %s, and sees %d GPUs\n", rank, ranks, node, gpus);
    greet<<<1, 1>>>(rank);
    cudaDeviceSynchronize();
    MPI_Finalize();
    return 0;
}
