// Managed memory, a flat grid-stride loop in double precision, and a copy after an odd number of
// steps so that the field always ends in the first buffer. Rows of whole vectors get a thread for
// each vector, with no marching.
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

static __device__ void add(float4 &sum, float weight, float4 v) {
    sum = make_float4(sum.x + weight * v.x, sum.y + weight * v.y, sum.z + weight * v.z,
                      sum.w + weight * v.w);
}

static __global__ void diffuse_fours(Problem p, const float4 *in, float4 *out) {
    int row = p.nx / 4, plane = row * p.ny, z = blockIdx.y;
    int j = blockIdx.x * blockDim.x + threadIdx.x, x = j % row, y = j / row;
    if (j >= plane)
        return;
    const float4 *at = in + (size_t)plane * z + j;
    float4 c = *at, sum = {0, 0, 0, 0};
    add(sum, p.weights.centre, c);
    add(sum, p.weights.west, make_float4(((const float *)at)[x > 0 ? -1 : 0], c.x, c.y, c.z));
    add(sum, p.weights.east, make_float4(c.y, c.z, c.w, ((const float *)at)[x + 1 < row ? 4 : 3]));
    add(sum, p.weights.south, at[y > 0 ? -row : 0]);
    add(sum, p.weights.north, at[y + 1 < p.ny ? row : 0]);
    add(sum, p.weights.below, at[z > 0 ? -plane : 0]);
    add(sum, p.weights.above, at[z + 1 < p.nz ? plane : 0]);
    out[at - in] = sum;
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
    Problem p = solver->problem;
    dim3 grid(blocks_for(plane_cells(&p) / 4, 256), p.nz);
    for (int step = 0; step < steps; step++) {
        float *in = buffers[step % 2], *out = buffers[1 - step % 2];
        if (p.nx % 4 == 0)
            diffuse_fours<<<grid, 256>>>(p, (const float4 *)in, (float4 *)out);
        else
            diffuse<<<64, 256>>>(solver, in, out);
    }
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
