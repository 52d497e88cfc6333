// What lies under NVSHMEM inside a node. Rank 1 opens rank 0's buffer with CUDA IPC, and its kernel
// writes rank 0's halo. Run it with two ranks on one node.
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 256 };

static void check(cudaError_t result) {
    if (result == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(result));
    MPI_Abort(MPI_COMM_WORLD, 1);
}

__global__ void fill_halo(float *halo) {
    halo[threadIdx.x] = 42;
}

int main(int count, char **arguments) {
    int rank, gpus;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    check(cudaGetDeviceCount(&gpus));
    check(cudaSetDevice(rank % gpus));

    // A pointer means nothing in another process. A handle does, so that is what travels.
    float *halo = NULL;
    cudaIpcMemHandle_t handle;
    if (rank == 0) {
        check(cudaMalloc(&halo, CELLS * sizeof(float)));
        check(cudaIpcGetMemHandle(&handle, halo));
    }
    MPI_Bcast(&handle, sizeof handle, MPI_BYTE, 0, MPI_COMM_WORLD);

    if (rank == 1) {
        check(cudaIpcOpenMemHandle((void **)&halo, handle, cudaIpcMemLazyEnablePeerAccess));
        fill_halo<<<1, CELLS>>>(halo);
        check(cudaDeviceSynchronize());
        check(cudaIpcCloseMemHandle(halo));
    }
    MPI_Barrier(MPI_COMM_WORLD); // replaces NVSHMEM's signal

    if (rank == 0) {
        float first;
        check(cudaMemcpy(&first, halo, sizeof first, cudaMemcpyDeviceToHost));
        printf("rank 0 finds %g in its halo\n", first);
        check(cudaFree(halo));
    }
    MPI_Finalize();
    return 0;
}
