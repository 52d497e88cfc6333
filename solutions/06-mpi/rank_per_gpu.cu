// Lab 06: diffusion with an MPI rank for each GPU. common/include/diffusion.h says what each
// function must do, and common/include/plain_kernel.cuh has the kernel. Every rank runs all of
// this.
#include "diffusion.h"

#include "lab.h"
#include "plain_kernel.cuh"

#include <mpi.h>
#include <stdlib.h>

// This rank's slab. Each device buffer holds planes + 2 planes: the lower halo, its own planes, and
// the upper halo.
struct Solver {
    Problem problem;
    size_t plane, plane_bytes; // the cells in one plane, and their size
    MPI_Datatype plane_type;   // so that MPI's counts, which are ints, count planes
    int rank, ranks;
    int *first_z, *planes; // of every rank
    float *now, *next;     // on the GPU
    float *slab;           // on the host, laid out like those
};

static void choose_gpu(void) {
    // STEP 2: Choose a GPU by this rank's number among the ranks of its own node.
    MPI_Comm node;
    int local_rank, gpus;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local_rank);
    MPI_Comm_free(&node);
    CUDA_CHECK(cudaGetDeviceCount(&gpus));
    CUDA_CHECK(cudaSetDevice(local_rank % gpus));
    // END
}

static void split(Solver *solver) {
    // STEP 3: As in lab 04: give every rank its first plane and its number of planes.
    int nz = solver->problem.nz;
    for (int rank = 0; rank < solver->ranks; rank++) {
        solver->first_z[rank] = nz * rank / solver->ranks;
        solver->planes[rank] = nz * (rank + 1) / solver->ranks - solver->first_z[rank];
    }
    // END
}

static void prepare_gpu(Solver *solver, const float *initial) {
    // STEP 4: Allocate the three buffers, scatter the field, and copy this rank's planes in.
    int planes = solver->planes[solver->rank];
    size_t bytes = (planes + 2) * solver->plane_bytes;
    CUDA_CHECK(cudaMalloc(&solver->now, bytes));
    CUDA_CHECK(cudaMalloc(&solver->next, bytes));
    CUDA_CHECK(cudaMallocHost(&solver->slab, bytes));
    MPI_Scatterv(initial, solver->planes, solver->first_z, solver->plane_type,
                 solver->slab + solver->plane, planes, solver->plane_type, 0, MPI_COMM_WORLD);
    CUDA_CHECK(cudaMemcpy(solver->now + solver->plane, solver->slab + solver->plane,
                          planes * solver->plane_bytes, cudaMemcpyHostToDevice));
    // END
}

Solver *solver_create(const Problem *problem, const float *initial, int ranks) {
#ifdef BUILT_BY_HAND
    TODO(1, "In the Makefile, let mpicxx supply MPI's flags. This line then goes away.");
#endif
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    solver->problem = *problem;
    solver->plane = plane_cells(problem);
    solver->plane_bytes = solver->plane * sizeof(float);
    MPI_Type_contiguous((int)solver->plane, MPI_FLOAT, &solver->plane_type);
    MPI_Type_commit(&solver->plane_type);
    MPI_Comm_rank(MPI_COMM_WORLD, &solver->rank);
    solver->ranks = ranks;
    solver->first_z = (int *)calloc(ranks, sizeof(int));
    solver->planes = (int *)calloc(ranks, sizeof(int));
    choose_gpu();
    split(solver);
    prepare_gpu(solver, initial);
    return solver;
}

void solver_fetch(Solver *solver, float *field) {
    // STEP 5: Copy this rank's own planes to the host, and gather them on rank 0.
    int planes = solver->planes[solver->rank];
    CUDA_CHECK(cudaMemcpy(solver->slab + solver->plane, solver->now + solver->plane,
                          planes * solver->plane_bytes, cudaMemcpyDeviceToHost));
    MPI_Gatherv(solver->slab + solver->plane, planes, solver->plane_type, field, solver->planes,
                solver->first_z, solver->plane_type, 0, MPI_COMM_WORLD);
    // END
}

void solver_destroy(Solver *solver) {
    CUDA_CHECK(cudaFree(solver->now));
    CUDA_CHECK(cudaFree(solver->next));
    CUDA_CHECK(cudaFreeHost(solver->slab));
    MPI_Type_free(&solver->plane_type);
    free(solver->first_z);
    free(solver->planes);
    free(solver);
}

static void step_slab(Solver *solver) {
    // STEP 6: Launch diffuse_slab, and swap the buffers.
    diffuse_slab<<<slab_grid(&solver->problem, solver->planes[solver->rank]), slab_block()>>>(
        solver->now + solver->plane, solver->next + solver->plane, solver->problem,
        solver->first_z[solver->rank]);
    CUDA_CHECK(cudaGetLastError());
    float *old = solver->now;
    solver->now = solver->next;
    solver->next = old;
    // END
}

// SOLUTION ONLY
// Every rank sends its plane `edge` to rank `to`, and takes plane `halo` from rank `from`.
static void shift_planes(Solver *solver, int edge, int to, int halo, int from) {
    size_t sent = edge * solver->plane, received = halo * solver->plane;
    // MPI knows nothing of streams. This copy waits for the kernel, and returns when it is done.
    if (to != MPI_PROC_NULL)
        CUDA_CHECK(cudaMemcpy(solver->slab + sent, solver->now + sent, solver->plane_bytes,
                              cudaMemcpyDeviceToHost));
    MPI_Sendrecv(solver->slab + sent, 1, solver->plane_type, to, 0, solver->slab + received, 1,
                 solver->plane_type, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (from != MPI_PROC_NULL)
        CUDA_CHECK(cudaMemcpy(solver->now + received, solver->slab + received, solver->plane_bytes,
                              cudaMemcpyHostToDevice));
}

// END
static void exchange_halos(Solver *solver) {
    // STEP 7: Exchange planes with the ranks below and above, through the host buffer.
    int planes = solver->planes[solver->rank];
    int below = solver->rank > 0 ? solver->rank - 1 : MPI_PROC_NULL;
    int above = solver->rank < solver->ranks - 1 ? solver->rank + 1 : MPI_PROC_NULL;
    shift_planes(solver, planes, above, 0, below);
    shift_planes(solver, 1, below, planes + 1, above);
    // END
}

void solver_advance(Solver *solver, int steps) {
    for (int step = 0; step < steps; step++) {
        if (solver->ranks > 1)
            exchange_halos(solver);
        step_slab(solver);
    }
}
