// A right answer of another design. Lab 14's step stays, and one kernel takes the place of NCCL's
// group. It has a block for each neighbour, which puts a plane, fences, signals and waits.
#include "diffusion.h"

#include "lab.h"
#include "rank_slab.cuh"

#include <nvshmem.h>
#include <nvshmemx.h>

struct Solver {
    Slab slab;
    float *change;
    uint64_t *signals; // the latest exchange for which each neighbour's plane has come
    size_t halo_below; // where the first plane belongs in that neighbour's buffer
    uint64_t exchanges;
    cudaStream_t edge_stream, interior_stream;
    cudaEvent_t edges_done, interior_done;
};

__global__ void exchange(Slab slab, size_t halo_below, uint64_t *signals, uint64_t number) {
    int side = blockIdx.x, neighbour = slab.neighbours[side];
    if (neighbour == MPI_PROC_NULL)
        return;
    nvshmemx_float_put_block(slab.now + (side == BELOW ? halo_below : 0),
                             slab.now + (side == BELOW ? 1 : slab.planes) * slab.plane, slab.plane,
                             neighbour);
    __syncthreads();
    if (threadIdx.x > 0)
        return;
    nvshmem_fence();
    nvshmemx_signal_op(&signals[1 - side], number, NVSHMEM_SIGNAL_SET, neighbour);
    nvshmem_signal_wait_until(&signals[side], NVSHMEM_CMP_GE, number);
}

Solver *solver_create(const Problem *problem, const float *initial, int) {
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    Slab *slab = &solver->slab;
    *slab = slab_of_this_rank(problem);
    MPI_Comm world = MPI_COMM_WORLD;
    nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
    attributes.mpi_comm = &world;
    nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes);
    size_t bytes = (problem->nz / slab->ranks + 3) * slab->plane_bytes;
    slab->now = (float *)nvshmem_malloc(bytes);
    slab->next = (float *)nvshmem_malloc(bytes);
    solver->signals = (uint64_t *)nvshmem_calloc(SIDES, sizeof(uint64_t));
    solver->halo_below = (planes_of(slab, slab->rank - 1) + 1) * slab->plane;
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
    int low, high;
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&low, &high));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->edge_stream, cudaStreamDefault, high));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->interior_stream, cudaStreamDefault, low));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->edges_done, cudaEventDisableTiming));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->interior_done, cudaEventDisableTiming));
    scatter_field(slab, initial);
    return solver;
}

void solver_advance(Solver *solver, int steps) {
    Slab *slab = &solver->slab;
    for (int step = 0; step < steps; step++) {
        CUDA_CHECK(cudaStreamWaitEvent(solver->interior_stream, solver->edges_done));
        solver->exchanges++;
        void *arguments[] = {slab, &solver->halo_below, &solver->signals, &solver->exchanges};
        nvshmemx_collective_launch((void *)exchange, SIDES, 256, arguments, 0, solver->edge_stream);
        CUDA_CHECK(cudaStreamWaitEvent(solver->edge_stream, solver->interior_done));
        step_planes(slab, 0, 1, solver->edge_stream);
        if (slab->planes > 1)
            step_planes(slab, slab->planes - 1, 1, solver->edge_stream);
        CUDA_CHECK(cudaEventRecord(solver->edges_done, solver->edge_stream));
        if (slab->planes > 2)
            step_planes(slab, 1, slab->planes - 2, solver->interior_stream);
        CUDA_CHECK(cudaEventRecord(solver->interior_done, solver->interior_stream));
        swap_buffers(slab);
    }
}

float solver_residual(Solver *solver) {
    float residual;
    find_largest_change(&solver->slab, solver->change, 0);
    CUDA_CHECK(cudaMemcpy(&residual, solver->change, sizeof residual, cudaMemcpyDeviceToHost));
    MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    return residual;
}

void solver_fetch(Solver *solver, float *field) {
    gather_field(&solver->slab, field);
}

void solver_destroy(Solver *solver) {
    CUDA_CHECK(cudaEventDestroy(solver->edges_done));
    CUDA_CHECK(cudaEventDestroy(solver->interior_done));
    CUDA_CHECK(cudaStreamDestroy(solver->edge_stream));
    CUDA_CHECK(cudaStreamDestroy(solver->interior_stream));
    nvshmem_free(solver->signals);
    nvshmem_free(solver->slab.now);
    nvshmem_free(solver->slab.next);
    nvshmem_finalize();
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}
