// Lab 13: an MPI rank for each GPU, with the exchange hidden behind the computing.
// common/problems/diffusion/diffusion.h says what each function must do, and
// common/include/rank_slab.cuh has the slab and its kernels. Every rank runs all of this.
#include "diffusion.h"

#include "lab.h"
#include "rank_slab.cuh"

#include <mpi-ext.h> // after mpi.h, which rank_slab.cuh includes

struct Solver {
    Slab slab;
    float *change;                      // one value on the GPU, for the residual
    bool staged;                        // MPI takes host memory only
    float *edges[SIDES], *halos[SIDES]; // pinned planes, used only if `staged`
    // SOLUTION ONLY
    cudaStream_t main_stream; // for the interior. Every step begins and ends in it.
    cudaStream_t edge_stream; // for the exchange, and for the first and the last plane
    cudaEvent_t step_begun, edges_done;
    // INSTEAD
    // // Add your streams and events here.
    // END
};

static void start_communication(Solver *solver) {
    // STEP 1: Ask whether MPI is CUDA-aware. If it is not, allocate the four pinned planes.
    solver->staged = true;
#if defined(MPIX_CUDA_AWARE_SUPPORT)
    solver->staged = MPIX_Query_cuda_support() != 1;
#endif
    for (int side = BELOW; side < SIDES && solver->staged; side++) {
        CUDA_CHECK(cudaMallocHost(&solver->edges[side], solver->slab.plane_bytes));
        CUDA_CHECK(cudaMallocHost(&solver->halos[side], solver->slab.plane_bytes));
    }
    // END
}

static void allocate_buffers(Solver *solver) {
    Slab *slab = &solver->slab;
    CUDA_CHECK(cudaMalloc(&slab->now, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&slab->next, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
}

static void create_streams(Solver *solver) {
    // STEP 2: Create the streams and events that your step needs.
    int low, high;
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&low, &high));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->main_stream, cudaStreamDefault, low));
    CUDA_CHECK(cudaStreamCreateWithPriority(&solver->edge_stream, cudaStreamDefault, high));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->step_begun, cudaEventDisableTiming));
    CUDA_CHECK(cudaEventCreateWithFlags(&solver->edges_done, cudaEventDisableTiming));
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
    // STEP 3: Release the pinned planes, the streams and the events.
    for (int side = BELOW; side < SIDES; side++) {
        CUDA_CHECK(cudaFreeHost(solver->edges[side]));
        CUDA_CHECK(cudaFreeHost(solver->halos[side]));
    }
    CUDA_CHECK(cudaEventDestroy(solver->step_begun));
    CUDA_CHECK(cudaEventDestroy(solver->edges_done));
    CUDA_CHECK(cudaStreamDestroy(solver->main_stream));
    CUDA_CHECK(cudaStreamDestroy(solver->edge_stream));
    // END
    CUDA_CHECK(cudaFree(solver->slab.now));
    CUDA_CHECK(cudaFree(solver->slab.next));
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}

// Fills the halos of `now`. Work that is enqueued in `stream` afterwards sees the new halos.
static void exchange_halos(Solver *solver, cudaStream_t stream) {
    // STEP 5: Exchange planes with both neighbours. Stage them only if MPI needs that.
    const Slab *slab = &solver->slab;
    for (int side = BELOW; side < SIDES; side++)
        if (solver->staged && slab->neighbours[side] != MPI_PROC_NULL)
            CUDA_CHECK(cudaMemcpyAsync(solver->edges[side], edge_of(slab, side), slab->plane_bytes,
                                       cudaMemcpyDeviceToHost, stream));
    // MPI knows nothing of streams. The edges must be complete, and the halos no longer in use.
    CUDA_CHECK(cudaStreamSynchronize(stream));

    MPI_Request requests[2 * SIDES];
    for (int side = BELOW; side < SIDES; side++) {
        int neighbour = slab->neighbours[side];
        int count = neighbour == MPI_PROC_NULL ? 0 : (int)slab->plane;
        float *edge = solver->staged ? solver->edges[side] : edge_of(slab, side);
        float *halo = solver->staged ? solver->halos[side] : halo_of(slab, side);
        MPI_Irecv(halo, count, MPI_FLOAT, neighbour, 0, MPI_COMM_WORLD, &requests[side]);
        MPI_Isend(edge, count, MPI_FLOAT, neighbour, 0, MPI_COMM_WORLD, &requests[SIDES + side]);
    }
    MPI_Waitall(2 * SIDES, requests, MPI_STATUSES_IGNORE);

    for (int side = BELOW; side < SIDES; side++)
        if (solver->staged && slab->neighbours[side] != MPI_PROC_NULL)
            CUDA_CHECK(cudaMemcpyAsync(halo_of(slab, side), solver->halos[side], slab->plane_bytes,
                                       cudaMemcpyHostToDevice, stream));
    // END
}

static void take_step(Solver *solver) {
    // STEP 4: Compute the interior while the halos travel, then the edges. Swap the buffers.
    Slab *slab = &solver->slab;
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
    // // Move this call to the right place, and give it the right stream.
    // if (solver->slab.ranks > 1)
    //     exchange_halos(solver, 0);
    // END
}

float solver_residual(Solver *solver) {
    // STEP 6: Find this slab's largest change, and return the largest of all ranks.
    find_largest_change(&solver->slab, solver->change, solver->main_stream);
    float residual;
    CUDA_CHECK(cudaMemcpy(&residual, solver->change, sizeof(float), cudaMemcpyDeviceToHost));
    MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    return residual;
    // INSTEAD
    // return 0;
    // END
}

void solver_advance(Solver *solver, int steps) {
    int between_residuals = lab_variant(); // for the experiment
    for (int step = 1; step <= steps; step++) {
        take_step(solver);
        if (between_residuals > 0 && step % between_residuals == 0)
            solver_residual(solver);
    }
}
