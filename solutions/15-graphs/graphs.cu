// Lab 15: lab 14's step, captured into a CUDA graph and replayed.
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
    // SOLUTION ONLY
    cudaGraphExec_t graphs[2]; // the step after an even number of steps, and after an odd one
    int steps;                 // taken so far
    // INSTEAD
    // // Add your graphs here, and whatever you need to choose between them.
    // END
};

static void start_communication(Solver *solver) {
    ncclUniqueId id;
    if (solver->slab.rank == 0)
        NCCL_CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    NCCL_CHECK(ncclCommInitRank(&solver->comm, solver->slab.ranks, id, solver->slab.rank));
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

static void build_graphs(Solver *solver);

Solver *solver_create(const Problem *problem, const float *initial, int) {
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    solver->slab = slab_of_this_rank(problem);
    start_communication(solver);
    allocate_buffers(solver);
    create_streams(solver);
    scatter_field(&solver->slab, initial);
    build_graphs(solver);
    return solver;
}

void solver_fetch(Solver *solver, float *field) {
    gather_field(&solver->slab, field);
}

void solver_destroy(Solver *solver) {
    // STEP 3: Destroy the graphs.
    // First, because ncclCommDestroy waits until no graph holds its calls.
    for (int parity = 0; parity < 2; parity++)
        CUDA_CHECK(cudaGraphExecDestroy(solver->graphs[parity]));
    // END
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
    const Slab *slab = &solver->slab;
    ncclComm_t comm = solver->comm;
    NCCL_CHECK(ncclGroupStart());
    for (int side = BELOW; side < SIDES; side++) {
        int peer = slab->neighbours[side];
        if (peer == MPI_PROC_NULL)
            continue;
        NCCL_CHECK(ncclSend(edge_of(slab, side), slab->plane, ncclFloat, peer, comm, stream));
        NCCL_CHECK(ncclRecv(halo_of(slab, side), slab->plane, ncclFloat, peer, comm, stream));
    }
    NCCL_CHECK(ncclGroupEnd());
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
    find_largest_change(&solver->slab, solver->change, solver->main_stream);
    NCCL_CHECK(ncclAllReduce(solver->change, solver->change, 1, ncclFloat, ncclMax, solver->comm,
                             solver->main_stream));
    float residual;
    CUDA_CHECK(cudaMemcpy(&residual, solver->change, sizeof(float), cudaMemcpyDeviceToHost));
    return residual;
}

static void build_graphs(Solver *solver) {
    // STEP 1: Capture take_step into one or more graphs, and instantiate them.
    // A graph keeps the pointers that it was captured with, so each direction needs its own. No
    // step runs here, and two swaps leave the buffers as they were.
    for (int parity = 0; parity < 2; parity++) {
        cudaGraph_t graph;
        CUDA_CHECK(cudaStreamBeginCapture(solver->main_stream, cudaStreamCaptureModeGlobal));
        take_step(solver);
        CUDA_CHECK(cudaStreamEndCapture(solver->main_stream, &graph));
        CUDA_CHECK(cudaGraphInstantiateWithFlags(&solver->graphs[parity], graph,
                                                 cudaGraphInstantiateFlagUseNodePriority));
        CUDA_CHECK(cudaGraphDestroy(graph));
    }
    // INSTEAD
    // take_step(solver); // between the calls that begin and end the capture
    // END
}

void solver_advance(Solver *solver, int steps) {
    // STEP 2: Take the steps by launching your graphs. Leave the latest field in `now`.
    for (int step = 0; step < steps; step++) {
        CUDA_CHECK(cudaGraphLaunch(solver->graphs[solver->steps % 2], solver->main_stream));
        swap_buffers(&solver->slab); // as the graph's own step did, when it was captured
        solver->steps++;
    }
    // END
}
