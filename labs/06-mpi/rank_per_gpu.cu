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
    TODO(2, "Choose a GPU by this rank's number among the ranks of its own node.");
}

static void split(Solver *solver) {
    TODO(3, "As in lab 04: give every rank its first plane and its number of planes.");
}

static void prepare_gpu(Solver *solver, const float *initial) {
    TODO(4, "Allocate the three buffers, scatter the field, and copy this rank's planes in.");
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
    TODO(5, "Copy this rank's own planes to the host, and gather them on rank 0.");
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
    TODO(6, "Launch diffuse_slab, and swap the buffers.");
}

static void exchange_halos(Solver *solver) {
    TODO(7, "Exchange planes with the ranks below and above, through the host buffer.");
}

void solver_advance(Solver *solver, int steps) {
    for (int step = 0; step < steps; step++) {
        if (solver->ranks > 1)
            exchange_halos(solver);
        step_slab(solver);
    }
}
