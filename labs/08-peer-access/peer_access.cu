// Lab 08: diffusion on several GPUs whose kernels read each other's memory, and a residual in
// mapped host memory. common/include/diffusion.h says what each function must do.
#include "diffusion.h"

#include "lab.h"
#include "plain_kernel.cuh"

#include <math.h>
#include <stdlib.h>

enum { RESIDUAL_BLOCKS = 256, RESIDUAL_THREADS = 256, WARP = 32 };
enum { RESIDUAL_WARPS = RESIDUAL_BLOCKS * RESIDUAL_THREADS / WARP };

// One GPU's share of the grid. Each of its two buffers holds planes + 2 planes: the lower halo,
// its own planes, and the upper halo. A halo is used only where the neighbour is out of reach.
typedef struct {
    int first_z, planes;
    float *now, *next; // on that GPU
    float *changes;    // mapped host memory: RESIDUAL_WARPS values, for this GPU alone
    bool reaches_below, reaches_above; // its kernels can use that neighbour's memory
    cudaStream_t stream;
    cudaEvent_t ready; // its step is over, and any planes that must be copied have arrived
} Slab;

struct Solver {
    Problem problem;
    size_t plane, plane_bytes; // the cells in one plane, and their size
    int gpus;
    bool has_stepped;
    Slab *slabs;
};

static void split(Solver *solver) {
    TODO(1, "As in lab 04, give every slab its first plane and its number of planes.");
}

static void prepare_gpus(Solver *solver, const float *initial) {
    TODO(2, "For each slab, make its stream, event, buffers and changes, and copy its planes in.");
}

static void link_neighbours(Solver *solver) {
    TODO(3, "Enable peer access as in lab 07, and note which neighbours each slab reaches.");
}

Solver *solver_create(const Problem *problem, const float *initial, int gpus) {
    Solver *solver = (Solver *)calloc(1, sizeof(Solver));
    solver->problem = *problem;
    solver->plane = plane_cells(problem);
    solver->plane_bytes = solver->plane * sizeof(float);
    solver->gpus = gpus;
    solver->slabs = (Slab *)calloc(gpus, sizeof(Slab));
    split(solver);
    prepare_gpus(solver, initial);
    link_neighbours(solver);
    return solver;
}

void solver_fetch(Solver *solver, float *field) {
    TODO(4, "As in lab 04, copy each slab's own planes to their place in the field.");
}

void solver_destroy(Solver *solver) {
    TODO(5, "Release each slab's buffers, changes, event and stream.");
    free(solver->slabs);
    free(solver);
}

// Like diffuse_slab, and launched in the same shape. `in` and `out` point at the slab's first own
// plane. `below` and `above` point at the planes on either side of the slab, wherever those are.
__global__ void diffuse_between(const float *in, float *out, const float *below, const float *above,
                                Problem problem) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= problem.nx || y >= problem.ny)
        return;
    ptrdiff_t row = problem.nx, plane = row * problem.ny;
    ptrdiff_t column = x + row * y, i = column + plane * blockIdx.z;
    const float *cell = in + i;
    const float *under = cell - plane, *over = cell + plane;
    TODO(7, "In the slab's first and last plane, point under and over into below and above.");
    Weights w = problem.weights;
    out[i] = w.centre * cell[0] + w.west * cell[x > 0 ? -1 : 0] +
             w.east * cell[x < problem.nx - 1 ? 1 : 0] + w.south * cell[y > 0 ? -row : 0] +
             w.north * cell[y < problem.ny - 1 ? row : 0] + w.below * under[0] + w.above * over[0];
}

static void step_slabs(Solver *solver) {
    TODO(6, "Launch diffuse_between in each slab's stream. Then swap every slab's buffers.");
}

static void exchange_halos(Solver *solver) {
    TODO(8, "Copy edge planes only to neighbours that cannot reach them, and record the event.");

    TODO(9, "As in lab 07, make each slab's stream wait for its neighbours' events.");
}

void solver_advance(Solver *solver, int steps) {
    for (int step = 0; step < steps; step++) {
        if (solver->gpus > 1)
            exchange_halos(solver);
        step_slabs(solver);
        solver->has_stepped = true;
    }
}

// Launched with RESIDUAL_BLOCKS blocks of RESIDUAL_THREADS. Each warp finds the largest difference
// among its share of the cells, and stores it in its own element of `changes`.
__global__ void largest_changes(const float *now, const float *before, size_t cells,
                                float *changes) {
    size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    float largest = 0;
    for (size_t i = thread; i < cells; i += gridDim.x * blockDim.x)
        largest = fmaxf(largest, fabsf(now[i] - before[i]));
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        largest = fmaxf(largest, __shfl_down_sync(0xffffffff, largest, distance));
    if (thread % WARP == 0)
        changes[thread / WARP] = largest;
}

float solver_residual(Solver *solver) {
    float residual = 0;
    if (!solver->has_stepped)
        return residual;
    TODO(10, "Launch largest_changes on each slab, wait, and take the largest of all the values.");
    return residual;
}
