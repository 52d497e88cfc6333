// A right answer of another design. One kernel steps the whole slab, and each thread at its edge
// puts one value. A second kernel completes the puts, and meets the neighbours.
#include "diffusion.h"

#include "lab.h"
#include "rank_slab.cuh"

#include <nvshmem.h>
#include <nvshmemx.h>

struct Solver {
    Slab slab;
    float *change;
    uint64_t *signals; // the latest step that each neighbour has finished
    size_t halo_below; // where the first plane belongs in that neighbour's buffer
    uint64_t steps;
};

__global__ void step_and_put(Slab slab, size_t halo_below) {
    Problem problem = slab.problem;
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int own = blockIdx.z, z = slab.first_z + own;
    if (x >= problem.nx || y >= problem.ny)
        return;
    ptrdiff_t row = problem.nx, plane = row * problem.ny, in_plane = x + row * y;
    const float *cell = slab.now + (own + 1) * plane + in_plane;
    Weights w = problem.weights;
    float value = w.centre * cell[0] + w.west * cell[x > 0 ? -1 : 0] +
                  w.east * cell[x < problem.nx - 1 ? 1 : 0] + w.south * cell[y > 0 ? -row : 0] +
                  w.north * cell[y < problem.ny - 1 ? row : 0] +
                  w.below * cell[z > 0 ? -plane : 0] +
                  w.above * cell[z < problem.nz - 1 ? plane : 0];
    slab.next[(own + 1) * plane + in_plane] = value;
    if (own == 0 && slab.neighbours[BELOW] != MPI_PROC_NULL)
        nvshmem_float_p(slab.next + halo_below + in_plane, value, slab.neighbours[BELOW]);
    if (own == slab.planes - 1 && slab.neighbours[ABOVE] != MPI_PROC_NULL)
        nvshmem_float_p(slab.next + in_plane, value, slab.neighbours[ABOVE]);
}

__global__ void meet_neighbours(Slab slab, uint64_t *signals, uint64_t step) {
    nvshmem_quiet();
    for (int side = BELOW; side < SIDES; side++)
        if (slab.neighbours[side] != MPI_PROC_NULL)
            nvshmemx_signal_op(&signals[1 - side], step, NVSHMEM_SIGNAL_SET, slab.neighbours[side]);
    for (int side = BELOW; side < SIDES; side++)
        if (slab.neighbours[side] != MPI_PROC_NULL)
            nvshmem_signal_wait_until(&signals[side], NVSHMEM_CMP_GE, step);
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
    scatter_field(slab, initial);
    for (int side = BELOW; side < SIDES; side++)
        if (slab->neighbours[side] != MPI_PROC_NULL)
            nvshmem_float_put(slab->now + (side == BELOW ? solver->halo_below : 0),
                              edge_of(slab, side), slab->plane, slab->neighbours[side]);
    nvshmem_barrier_all();
    return solver;
}

void solver_advance(Solver *solver, int steps) {
    Slab *slab = &solver->slab;
    for (int step = 0; step < steps; step++) {
        step_and_put<<<slab_grid(&slab->problem, slab->planes), slab_block()>>>(*slab,
                                                                                solver->halo_below);
        CUDA_CHECK(cudaGetLastError());
        solver->steps++;
        void *arguments[] = {slab, &solver->signals, &solver->steps};
        nvshmemx_collective_launch((void *)meet_neighbours, 1, 1, arguments, 0, 0);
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
    nvshmem_free(solver->signals);
    nvshmem_free(solver->slab.now);
    nvshmem_free(solver->slab.next);
    nvshmem_finalize();
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}
