// Lab 01: diffusion on the CPU, with OpenMP threads. There is no GPU code here.
// common/include/diffusion.h says what each function must do.
#include "diffusion.h"

#include "lab.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

struct Solver {
    Problem problem;
    int threads;
    float *now, *next; // a step reads one and writes the other
};

Solver *solver_create(const Problem *problem, const float *initial, int threads) {
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    solver->problem = *problem;
    solver->threads = threads;
    TODO(1, "Allocate both buffers, and copy the initial field into one.");
    return solver;
}

void solver_fetch(Solver *solver, float *field) {
    memcpy(field, solver->now, grid_cells(&solver->problem) * sizeof(float));
}

void solver_destroy(Solver *solver) {
    free(solver->now);
    free(solver->next);
    free(solver);
}

// One step for the planes from first_z up to, but not including, end_z.
void step_slab(const Problem *problem, const float *in, float *out, int first_z, int end_z) {
    TODO(3, "Update every cell of those planes.");
}

void solver_advance(Solver *solver, int steps) {
    if (steps == 0) {
        return;
    }

    TODO(2, "Take the steps, each thread on a slab of its own.");
}
