// Managed memory, a flat grid-stride loop in double precision, and a copy after an odd number of
// steps so that the field always ends in the first buffer.
#include "diffusion.h"

#include "lab.h"

#include <string.h>

struct Solver {
    Problem problem;
    float *field, *spare;
    size_t cells;
};

static __global__ void diffuse(const Solver *solver, const float *in, float *out) {
    const Problem &p = solver->problem;
    size_t plane = (size_t)p.nx * p.ny;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < solver->cells;
         i += gridDim.x * blockDim.x) {
        int x = i % p.nx, y = i / p.nx % p.ny, z = i / plane;
        double sum = (double)p.weights.centre * in[i];
        sum += (double)p.weights.west * in[i - (x > 0)];
        sum += (double)p.weights.east * in[i + (x + 1 < p.nx)];
        sum += (double)p.weights.south * in[y > 0 ? i - p.nx : i];
        sum += (double)p.weights.north * in[y + 1 < p.ny ? i + p.nx : i];
        sum += (double)p.weights.below * in[z > 0 ? i - plane : i];
        sum += (double)p.weights.above * in[z + 1 < p.nz ? i + plane : i];
        out[i] = (float)sum;
    }
}

Solver *solver_create(const Problem *problem, const float *initial, int) {
    Solver *solver;
    CUDA_CHECK(cudaMallocManaged(&solver, sizeof *solver));
    solver->problem = *problem;
    solver->cells = grid_cells(problem);
    CUDA_CHECK(cudaMallocManaged(&solver->field, solver->cells * sizeof(float)));
    CUDA_CHECK(cudaMallocManaged(&solver->spare, solver->cells * sizeof(float)));
    memcpy(solver->field, initial, solver->cells * sizeof(float));
    return solver;
}

void solver_advance(Solver *solver, int steps) {
    float *buffers[] = {solver->field, solver->spare};
    size_t bytes = solver->cells * sizeof(float);
    for (int step = 0; step < steps; step++)
        diffuse<<<64, 256>>>(solver, buffers[step % 2], buffers[1 - step % 2]);
    if (steps % 2)
        CUDA_CHECK(cudaMemcpy(buffers[0], buffers[1], bytes, cudaMemcpyDeviceToDevice));
}

void solver_fetch(Solver *solver, float *field) {
    CUDA_CHECK(cudaDeviceSynchronize());
    memcpy(field, solver->field, solver->cells * sizeof(float));
}

void solver_destroy(Solver *solver) {
    CUDA_CHECK(cudaFree(solver->field));
    CUDA_CHECK(cudaFree(solver->spare));
    CUDA_CHECK(cudaFree(solver));
}
