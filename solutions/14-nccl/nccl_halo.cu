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
    // SOLUTION ONLY
    cudaStream_t main_stream; // for the interior. Every step begins and ends in it.
    cudaStream_t edge_stream; // for the exchange, and for the first and the last plane
    cudaEvent_t step_begun, edges_done;
    // INSTEAD
    // cudaStream_t main_stream; // For step 4, add your other streams and events.
    // END
};

static void start_communication(Solver *solver) {
    // STEP 1: Make an id on rank 0, broadcast it with MPI, and join the communicator.
    ncclUniqueId id;
    if (solver->slab.rank == 0)
        NCCL_CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    NCCL_CHECK(ncclCommInitRank(&solver->comm, solver->slab.ranks, id, solver->slab.rank));
    // END
}

static void allocate_buffers(Solver *solver) {
    Slab *slab = &solver->slab;
    CUDA_CHECK(cudaMalloc(&slab->now, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&slab->next, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
}

static void create_streams(Solver *solver) {
    // SOLUTION ONLY
    int low, high;
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&low, &high));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->main_stream, cudaStreamDefault, low));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->edge_stream, cudaStreamDefault, high));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->step_begun, cudaEventDisableTiming));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->edges_done, cudaEventDisableTiming));
    // INSTEAD
    // // For step 4, create your other streams and events here.
    // CUDA_CHECK(cudaStreamCreate(&solver->main_stream));
    // END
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
    // SOLUTION ONLY
    CUDA_CHECK(cudaEventDestroy(solver->step_begun));
    CUDA_CHECK(cudaEventDestroy(solver->edges_done));
    CUDA_CHECK(cudaStreamDestroy(solver->main_stream));
    CUDA_CHECK(cudaStreamDestroy(solver->edge_stream));
    // INSTEAD
    // // For step 4, release your other streams and events here.
    // CUDA_CHECK(cudaStreamDestroy(solver->main_stream));
    // END
    CUDA_CHECK(cudaFree(solver->slab.now));
    CUDA_CHECK(cudaFree(solver->slab.next));
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}

// Fills the halos of `now`. Work that is enqueued in `stream` afterwards sees the new halos.
static void exchange_halos(Solver *solver, cudaStream_t stream) {
    // STEP 2: Delete this line, run the check, and repair the deadlock that it reports.
    const Slab *slab = &solver->slab;
    ncclComm_t comm = solver->comm;
    // The calls of a group go on together, so no send holds up a receive.
    NCCL_CHECK(ncclGroupStart());
    for (int side = BELOW; side < SIDES; side++) {
        int peer = slab->neighbours[side];
        if (peer == MPI_PROC_NULL)
            continue;
        NCCL_CHECK(ncclSend(edge_of(slab, side), slab->plane, ncclFloat, peer, comm, stream));
        NCCL_CHECK(ncclRecv(halo_of(slab, side), slab->plane, ncclFloat, peer, comm, stream));
    }
    NCCL_CHECK(ncclGroupEnd());
    // INSTEAD
    // const Slab *slab = &solver->slab;
    // ncclComm_t comm = solver->comm;
    // for (int side = BELOW; side < SIDES; side++) {
    //     int peer = slab->neighbours[side];
    //     if (peer == MPI_PROC_NULL)
    //         continue;
    //     NCCL_CHECK(ncclSend(edge_of(slab, side), slab->plane, ncclFloat, peer, comm, stream));
    //     NCCL_CHECK(ncclRecv(halo_of(slab, side), slab->plane, ncclFloat, peer, comm, stream));
    // }
    // END
}

static void take_step(Solver *solver) {
    Slab *slab = &solver->slab;
    // SOLUTION ONLY
    // The edge stream forks off here, so that it follows all of the previous step.
    CUDA_CHECK(cudaEventRecord(solver->step_begun, solver->main_stream));
    CUDA_CHECK(cudaStreamWaitEvent(solver->edge_stream, solver->step_begun));
    if (slab->planes > 2)
        step_planes(slab, 1, slab->planes - 2, solver->main_stream);
    if (slab->ranks > 1)
        exchange_halos(solver, solver->edge_stream);
    step_planes(slab, 0, 1, solver->edge_stream);
    if (slab->planes > 1)
        step_planes(slab, slab->planes - 1, 1, solver->edge_stream);
    // It joins the main stream again, so that all of the next step follows it.
    CUDA_CHECK(cudaEventRecord(solver->edges_done, solver->edge_stream));
    CUDA_CHECK(cudaStreamWaitEvent(solver->main_stream, solver->edges_done));
    swap_buffers(slab);
    // INSTEAD
    // // This step is right, but it hides nothing. Step 4 replaces it.
    // if (slab->ranks > 1)
    //     exchange_halos(solver, solver->main_stream);
    // step_planes(slab, 0, slab->planes, solver->main_stream);
    // swap_buffers(slab);
    // END
}

float solver_residual(Solver *solver) {
    // STEP 3: Find this slab's largest change, reduce it with NCCL, and return it on every rank.
    find_largest_change(&solver->slab, solver->change, solver->main_stream);
    NCCL_CHECK(ncclAllReduce(solver->change, solver->change, 1, ncclFloat, ncclMax, solver->comm,
                             solver->main_stream));
    float residual;
    CUDA_CHECK(cudaMemcpy(&residual, solver->change, sizeof(float), cudaMemcpyDeviceToHost));
    return residual;
    // INSTEAD
    // return 0;
    // END
}

void solver_advance(Solver *solver, int steps) {
    for (int step = 0; step < steps; step++)
        take_step(solver);
}
