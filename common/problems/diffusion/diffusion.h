// The course's running problem, 3D diffusion, and the four functions that an answer provides.
//
// In one step every cell becomes a weighted sum of itself and its six face neighbours. A
// neighbour outside the grid takes the cell's own value. Cell (x, y, z) is element
// x + nx * (y + ny * z) of a field. Under MPI, or with no GPU, a grid has fewer
// than 2^31 cells, even with a halo all round it. Otherwise a plane has, and a GPU's even share has
// fewer than 2^32.
#ifndef HALOLAB_DIFFUSION_H
#define HALOLAB_DIFFUSION_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// They are positive, and add up to 1.
typedef struct {
    float centre;
    float west, east;   // x - 1, x + 1
    float south, north; // y - 1, y + 1
    float below, above; // z - 1, z + 1
} Weights;

typedef struct {
    int nx, ny, nz; // each from 1 to 65535
    Weights weights;
} Problem;

static inline size_t plane_cells(const Problem *problem) {
    return (size_t)problem->nx * (size_t)problem->ny;
}

static inline size_t grid_cells(const Problem *problem) {
    return plane_cells(problem) * (size_t)problem->nz;
}

// Whatever an answer keeps between calls. The answer defines the struct.
typedef struct Solver Solver;

// Prepares to solve on devices 0 to gpus - 1, where gpus <= nz. The machine may have more, which
// are not yours. `problem` and `initial` stay valid and unchanged until solver_destroy returns. A
// program makes one solver in its life.
//
// In a lab with no GPU, `gpus` is the number of threads. Under MPI it is the number of ranks in
// MPI_COMM_WORLD; every rank makes every call, and `initial` and `field` are NULL except on rank 0.
// With a rank for each node, a rank uses every device that it sees, and nz allows each a plane.
Solver *solver_create(const Problem *problem, const float *initial, int gpus);

// Takes `steps` more steps, possibly none. It may return while the GPUs are still working, and so
// may solver_create. The next call may come at once, and is this one again or solver_fetch: nothing
// waits in between.
void solver_advance(Solver *solver, int steps);

// Copies the current field into `field`, which is complete on return.
void solver_fetch(Solver *solver, float *field);

// Releases all that the answer took from CUDA. The call before it is solver_fetch.
void solver_destroy(Solver *solver);

// Only for labs that ask for it: the largest change, in size, of any cell in the latest step, or 0
// before the first. It is called after each solver_advance. Under MPI every rank returns it.
float solver_residual(Solver *solver);

// Optional, under MPI: the level that the harness asks MPI_Init_thread for, such as
// MPI_THREAD_MULTIPLE. Without it, that is MPI_THREAD_FUNNELED. It is called before MPI starts.
int solver_thread_level(void);

#ifdef __cplusplus
}
#endif

#endif
