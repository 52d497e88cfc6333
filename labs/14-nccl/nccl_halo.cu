// Lab 14: the exchange by NCCL, in a stream, so that the host never waits.
// common/problems/diffusion/diffusion.h says what each function must do, and
// common/include/rank_slab.cuh has the slab and its kernels. Every rank runs all of this.
#include "diffusion.h"

#include "lab.h"
#include "rank_slab.cuh"

#include <nccl.h>
#include <stdio.h>

// As CUDA_CHECK, for NCCL's calls.
#define NCCL_CHECK(call) check_nccl((call), #call, __LINE__)

inline void check_nccl(ncclResult_t result, const char *call, int line) {
    if (result == ncclSuccess)
        return;
    fprintf(stderr, "%s:%d: %s failed: %s\n", __FILE__, line, call, ncclGetErrorString(result));
    exit(1);
}

struct Solver {
    Slab slab;
    float *change; // one value on the GPU, for the residual
    ncclComm_t comm;
    cudaStream_t main_stream; // For step 4, add your other streams and events.
};

static void start_communication(Solver *solver) {
    TODO(1, "Make an id on rank 0, broadcast it with MPI, and join the communicator.");
}

static void allocate_buffers(Solver *solver) {
    Slab *slab = &solver->slab;
    CUDA_CHECK(cudaMalloc(&slab->now, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&slab->next, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
}

static void create_streams(Solver *solver) {
    // For step 4, create your other streams and events here.
    CUDA_CHECK(cudaStreamCreate(&solver->main_stream));
}

Solver *solver_create(const Problem *problem, const float *initial, int) {
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    solver->slab = slab_of_this_rank(problem);
    start_communication(solver);
    allocate_buffers(solver);
    create_streams(solver);
    scatter_field(&solver->slab, initial);
    return solver;
}

void solver_fetch(Solver *solver, float *field) {
    gather_field(&solver->slab, field);
}

void solver_destroy(Solver *solver) {
    NCCL_CHECK(ncclCommDestroy(solver->comm));
    // For step 4, release your other streams and events here.
    CUDA_CHECK(cudaStreamDestroy(solver->main_stream));
    CUDA_CHECK(cudaFree(solver->slab.now));
    CUDA_CHECK(cudaFree(solver->slab.next));
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}

// Fills the halos of `now`. Work that is enqueued in `stream` afterwards sees the new halos.
static void exchange_halos(Solver *solver, cudaStream_t stream) {
    TODO(2, "Delete this line, run the check, and repair the deadlock that it reports.");
    const Slab *slab = &solver->slab;
    ncclComm_t comm = solver->comm;
    for (int side = BELOW; side < SIDES; side++) {
        int peer = slab->neighbours[side];
        if (peer == MPI_PROC_NULL)
            continue;
        NCCL_CHECK(ncclSend(edge_of(slab, side), slab->plane, ncclFloat, peer, comm, stream));
        NCCL_CHECK(ncclRecv(halo_of(slab, side), slab->plane, ncclFloat, peer, comm, stream));
    }
}

static void take_step(Solver *solver) {
    Slab *slab = &solver->slab;
    // This step is right, but it hides nothing. Step 4 replaces it.
    if (slab->ranks > 1)
        exchange_halos(solver, solver->main_stream);
    step_planes(slab, 0, slab->planes, solver->main_stream);
    swap_buffers(slab);
}

float solver_residual(Solver *solver) {
    TODO(3, "Find this slab's largest change, reduce it with NCCL, and return it on every rank.");
    return 0;
}

void solver_advance(Solver *solver, int steps) {
    for (int step = 0; step < steps; step++)
        take_step(solver);
}
