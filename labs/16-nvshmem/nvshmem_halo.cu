// Lab 16: kernels put their edge planes straight into the neighbours' halos, with NVSHMEM.
// common/problems/diffusion/diffusion.h says what each function must do, and
// common/include/rank_slab.cuh has the slab and its kernels. Every rank runs all of this.
#include "diffusion.h"

#include "lab.h"
#include "rank_slab.cuh"

#include <nvshmem.h>
#include <nvshmemx.h>
#include <stdint.h>

struct Solver {
    Slab slab;
    float *change; // one value on the GPU, for the residual

    cudaStream_t main_stream; // For step 4, add your other streams and events.
    // For step 5, add your signals here.
};

static void start_communication(Solver *) {
    TODO(1, "Start NVSHMEM from MPI_COMM_WORLD. Each rank becomes the PE of the same number.");
}

static void allocate_buffers(Solver *solver) {
    TODO(2, "Allocate `now` and `next` in the symmetric heap.");
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
}

static void create_streams(Solver *solver) {
    // For step 4, create your other streams and events here.
    CUDA_CHECK(cudaStreamCreate(&solver->main_stream));
}

static void exchange_halos(Solver *solver, cudaStream_t stream);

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
    // For step 5, free your signals here.
    nvshmem_free(solver->slab.now);
    nvshmem_free(solver->slab.next);
    nvshmem_finalize();
    // For step 4, release your other streams and events here.
    CUDA_CHECK(cudaStreamDestroy(solver->main_stream));
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}

// Fills the halos of `now`. Work that is enqueued in `stream` afterwards sees the new halos.
static void exchange_halos(Solver *solver, cudaStream_t stream) {
    TODO(3, "Put each edge plane into the neighbour's halo, and then meet at a barrier.");
}

// For a kernel of your own: returns the new value of cell `i` in the slab's plane `own`. Both count
// from 0, and the halo is not counted.
inline __device__ float stepped_cell(const Slab *slab, int own, int i) {
    Problem problem = slab->problem;
    int x = i % problem.nx, y = i / problem.nx, z = slab->first_z + own;
    ptrdiff_t row = problem.nx, plane = row * problem.ny;
    const float *cell = slab->now + (own + 1) * plane + i;
    Weights w = problem.weights;
    return w.centre * cell[0] + w.west * cell[x > 0 ? -1 : 0] +
           w.east * cell[x < problem.nx - 1 ? 1 : 0] + w.south * cell[y > 0 ? -row : 0] +
           w.north * cell[y < problem.ny - 1 ? row : 0] + w.below * cell[z > 0 ? -plane : 0] +
           w.above * cell[z < problem.nz - 1 ? plane : 0];
}

static void take_step(Solver *solver) {
    Slab *slab = &solver->slab;
    // This step is right, but the host starts the puts, and all PEs meet at a barrier.
    // Steps 4 and 5 replace it.
    if (slab->ranks > 1)
        exchange_halos(solver, solver->main_stream);
    step_planes(slab, 0, slab->planes, solver->main_stream);
    swap_buffers(slab);
}

float solver_residual(Solver *solver) {
    find_largest_change(&solver->slab, solver->change, solver->main_stream);
    float residual;
    CUDA_CHECK(cudaMemcpy(&residual, solver->change, sizeof(float), cudaMemcpyDeviceToHost));
    MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    return residual;
}

void solver_advance(Solver *solver, int steps) {
    for (int step = 0; step < steps; step++)
        take_step(solver);
}
