// A right answer of another design. A step computes its edge planes first, and sends them for the
// next step. Its streams are non-blocking, and never join.
#include "diffusion.h"

#include "lab.h"
#include "rank_slab.cuh"

#include <nccl.h>

static void check(ncclResult_t result) {
    if (result != ncclSuccess)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

struct Solver {
    Slab slab;
    float *change;
    ncclComm_t comm;
    cudaStream_t edge_stream, interior_stream;
    cudaEvent_t edges_done, interior_done;
};

static void exchange_halos(Solver *solver) {
    const Slab *slab = &solver->slab;
    check(ncclGroupStart());
    for (int side = BELOW; side < SIDES; side++)
        if (slab->neighbours[side] != MPI_PROC_NULL)
            check(ncclRecv(halo_of(slab, side), slab->plane_bytes, ncclChar, slab->neighbours[side],
                           solver->comm, solver->edge_stream));
    for (int side = BELOW; side < SIDES; side++)
        if (slab->neighbours[side] != MPI_PROC_NULL)
            check(ncclSend(edge_of(slab, side), slab->plane_bytes, ncclChar, slab->neighbours[side],
                           solver->comm, solver->edge_stream));
    check(ncclGroupEnd());
}

Solver *solver_create(const Problem *problem, const float *initial, int) {
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    Slab *slab = &solver->slab;
    *slab = slab_of_this_rank(problem);
    ncclUniqueId id;
    if (slab->rank == 0)
        check(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    check(ncclCommInitRank(&solver->comm, slab->ranks, id, slab->rank));
    CUDA_CHECK(cudaMalloc(&slab->now, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&slab->next, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
    int low, high;
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&low, &high));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->edge_stream, cudaStreamNonBlocking, high));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->interior_stream, cudaStreamNonBlocking, low));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->edges_done, cudaEventDisableTiming));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->interior_done, cudaEventDisableTiming));
    scatter_field(slab, initial);
    exchange_halos(solver);
    return solver;
}

static void take_step(Solver *solver) {
    Slab *slab = &solver->slab;
    CUDA_CHECK(cudaStreamWaitEvent(solver->edge_stream, solver->interior_done));
    CUDA_CHECK(cudaStreamWaitEvent(solver->interior_stream, solver->edges_done));
    step_planes(slab, 0, 1, solver->edge_stream);
    if (slab->planes > 1)
        step_planes(slab, slab->planes - 1, 1, solver->edge_stream);
    CUDA_CHECK(cudaEventRecord(solver->edges_done, solver->edge_stream));
    if (slab->planes > 2)
        step_planes(slab, 1, slab->planes - 2, solver->interior_stream);
    CUDA_CHECK(cudaEventRecord(solver->interior_done, solver->interior_stream));
    swap_buffers(slab);
    exchange_halos(solver);
}

void solver_advance(Solver *solver, int steps) {
    for (int step = 0; step < steps; step++)
        take_step(solver);
}

float solver_residual(Solver *solver) {
    cudaStream_t stream = solver->edge_stream;
    float residual;
    CUDA_CHECK(cudaStreamWaitEvent(stream, solver->interior_done));
    find_largest_change(&solver->slab, solver->change, stream);
    check(
        ncclAllReduce(solver->change, solver->change, 1, ncclFloat, ncclMax, solver->comm, stream));
    CUDA_CHECK(cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaMemcpy(&residual, solver->change, sizeof residual, cudaMemcpyDeviceToHost));
    return residual;
}

void solver_fetch(Solver *solver, float *field) {
    gather_field(&solver->slab, field);
}

void solver_destroy(Solver *solver) {
    check(ncclCommDestroy(solver->comm));
    CUDA_CHECK(cudaEventDestroy(solver->edges_done));
    CUDA_CHECK(cudaEventDestroy(solver->interior_done));
    CUDA_CHECK(cudaStreamDestroy(solver->edge_stream));
    CUDA_CHECK(cudaStreamDestroy(solver->interior_stream));
    CUDA_CHECK(cudaFree(solver->slab.now));
    CUDA_CHECK(cudaFree(solver->slab.next));
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}
