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
    // Add your streams and events here.
};

static void start_communication(Solver *solver) {
    TODO(1, "Ask whether MPI is CUDA-aware. If it is not, allocate the four pinned planes.");
}

static void allocate_buffers(Solver *solver) {
    Slab *slab = &solver->slab;
    CUDA_CHECK(cudaMalloc(&slab->now, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&slab->next, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
}

static void create_streams(Solver *solver) {
    TODO(2, "Create the streams and events that your step needs.");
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
    TODO(3, "Release the pinned planes, the streams and the events.");
    CUDA_CHECK(cudaFree(solver->slab.now));
    CUDA_CHECK(cudaFree(solver->slab.next));
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}

// Fills the halos of `now`. Work that is enqueued in `stream` afterwards sees the new halos.
static void exchange_halos(Solver *solver, cudaStream_t stream) {
    TODO(5, "Exchange planes with both neighbours. Stage them only if MPI needs that.");
}

static void take_step(Solver *solver) {
    TODO(4, "Compute the interior while the halos travel, then the edges. Swap the buffers.");
    // Move this call to the right place, and give it the right stream.
    if (solver->slab.ranks > 1)
        exchange_halos(solver, 0);
}

float solver_residual(Solver *solver) {
    TODO(6, "Find this slab's largest change, and return the largest of all ranks.");
    return 0;
}

void solver_advance(Solver *solver, int steps) {
    int between_residuals = lab_variant(); // for the experiment
    for (int step = 1; step <= steps; step++) {
        take_step(solver);
        if (between_residuals > 0 && step % between_residuals == 0)
            solver_residual(solver);
    }
}
