// A right answer of another design. A step computes its edge planes first, and sends them for the
// next step in two shifts. Its streams are non-blocking, and never join.
#include "diffusion.h"

#include "lab.h"
#include "rank_slab.cuh"

#include <mpi-ext.h>

struct Solver {
    Slab slab;
    float *change;
    float *staged; // both edges and then both halos, or NULL if MPI is CUDA-aware
    cudaStream_t edge_stream, interior_stream;
    cudaEvent_t edges_done, interior_done;
};

static void copy_plane(const Solver *solver, float *to, const float *from, int side) {
    if (solver->staged && solver->slab.neighbours[side] != MPI_PROC_NULL)
        CUDA_CHECK(cudaMemcpyAsync(to, from, solver->slab.plane_bytes, cudaMemcpyDefault,
                                   solver->edge_stream));
}

static void exchange_halos(Solver *solver) {
    const Slab *slab = &solver->slab;
    float *edges[SIDES], *halos[SIDES];
    for (int side = BELOW; side < SIDES; side++) {
        edges[side] = solver->staged ? solver->staged + side * slab->plane : edge_of(slab, side);
        halos[side] = solver->staged ? edges[side] + SIDES * slab->plane : halo_of(slab, side);
        copy_plane(solver, edges[side], edge_of(slab, side), side);
    }
    CUDA_CHECK(cudaStreamSynchronize(solver->edge_stream));
    for (int to = BELOW, from = ABOVE; to < SIDES; to++, from--) {
        MPI_Sendrecv(edges[to], (int)slab->plane, MPI_FLOAT, slab->neighbours[to], to, halos[from],
                     (int)slab->plane, MPI_FLOAT, slab->neighbours[from], to, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        copy_plane(solver, halo_of(slab, from), halos[from], from);
    }
}

Solver *solver_create(const Problem *problem, const float *initial, int) {
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    Slab *slab = &solver->slab;
    *slab = slab_of_this_rank(problem);
    CUDA_CHECK(cudaMalloc(&slab->now, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&slab->next, (slab->planes + 2) * slab->plane_bytes));
    CUDA_CHECK(cudaMalloc(&solver->change, sizeof(float)));
    if (!MPIX_Query_cuda_support())
        CUDA_CHECK(cudaMallocHost(&solver->staged, slab->plane_bytes * 2 * SIDES));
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
    float own, largest;
    CUDA_CHECK(cudaDeviceSynchronize());
    find_largest_change(&solver->slab, solver->change, 0);
    CUDA_CHECK(cudaMemcpy(&own, solver->change, sizeof own, cudaMemcpyDeviceToHost));
    MPI_Reduce(&own, &largest, 1, MPI_FLOAT, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Bcast(&largest, 1, MPI_FLOAT, 0, MPI_COMM_WORLD);
    return largest;
}

void solver_fetch(Solver *solver, float *field) {
    gather_field(&solver->slab, field);
}

void solver_destroy(Solver *solver) {
    CUDA_CHECK(cudaEventDestroy(solver->edges_done));
    CUDA_CHECK(cudaEventDestroy(solver->interior_done));
    CUDA_CHECK(cudaStreamDestroy(solver->edge_stream));
    CUDA_CHECK(cudaStreamDestroy(solver->interior_stream));
    CUDA_CHECK(cudaFreeHost(solver->staged));
    CUDA_CHECK(cudaFree(solver->slab.now));
    CUDA_CHECK(cudaFree(solver->slab.next));
    CUDA_CHECK(cudaFree(solver->change));
    free(solver);
}
