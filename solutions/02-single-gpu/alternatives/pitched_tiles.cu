// Pitched buffers, weights in constant memory, small cubic tiles in shared memory, and the sum
// rearranged as differences. For rows of whole vectors, narrow blocks march up eight planes.
#include "diffusion.h"

#include "lab.h"

enum { SIDE = 8 };

struct Solver {
    Problem problem;
    cudaPitchedPtr fields[2];
    int steps;
};

__constant__ Problem problem;

static __device__ float &cell(cudaPitchedPtr field, int x, int y, int z) {
    x = min(max(x, 0), problem.nx - 1);
    y = min(max(y, 0), problem.ny - 1);
    z = min(max(z, 0), problem.nz - 1);
    return ((float *)((char *)field.ptr + field.pitch * (y + field.ysize * z)))[x];
}

static __global__ void diffuse(cudaPitchedPtr in, cudaPitchedPtr out) {
    const int wide = SIDE + 2;
    __shared__ float tile[wide][wide][wide];
    int x0 = blockIdx.x * SIDE, y0 = blockIdx.y * SIDE, z0 = blockIdx.z * SIDE;
    int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
    for (int i = x + SIDE * (y + SIDE * z); i < wide * wide * wide; i += SIDE * SIDE * SIDE) {
        int a = i % wide, b = i / wide % wide, c = i / wide / wide;
        tile[c][b][a] = cell(in, x0 + a - 1, y0 + b - 1, z0 + c - 1);
    }
    __syncthreads();
    if (x0 + x >= problem.nx || y0 + y >= problem.ny || z0 + z >= problem.nz)
        return;
    const Weights &w = problem.weights;
    float u = tile[z + 1][y + 1][x + 1];
    cell(out, x0 + x, y0 + y, z0 + z) =
        u + w.above * (tile[z + 2][y + 1][x + 1] - u) + w.below * (tile[z][y + 1][x + 1] - u) +
        w.north * (tile[z + 1][y + 2][x + 1] - u) + w.south * (tile[z + 1][y][x + 1] - u) +
        w.east * (tile[z + 1][y + 1][x + 2] - u) + w.west * (tile[z + 1][y + 1][x] - u);
}

static __device__ float4 &four(cudaPitchedPtr field, int x, int y, int z) {
    return *(float4 *)((char *)field.ptr + field.pitch * (y + field.ysize * z) + x * sizeof(float));
}

static __global__ void march(cudaPitchedPtr in, cudaPitchedPtr out) {
    int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x), y = blockIdx.y * blockDim.y + threadIdx.y;
    int first = blockIdx.z * SIDE, end = min(first + SIDE, problem.nz);
    if (x >= problem.nx || y >= problem.ny)
        return;
    const Weights &w = problem.weights;
    float4 b = four(in, x, y, max(first - 1, 0)), c = four(in, x, y, first);
    for (int z = first; z < end; z++) {
        float4 a = four(in, x, y, min(z + 1, problem.nz - 1));
        float4 s = four(in, x, max(y - 1, 0), z), n = four(in, x, min(y + 1, problem.ny - 1), z);
        float west = cell(in, x - 1, y, z), east = cell(in, x + 4, y, z);
#define SUM(i, left, right)                                                                        \
    (w.centre * c.i + w.west * (left) + w.east * (right) + w.south * s.i + w.north * n.i +         \
     w.below * b.i + w.above * a.i)
        four(out, x, y, z) =
            make_float4(SUM(x, west, c.y), SUM(y, c.x, c.z), SUM(z, c.y, c.w), SUM(w, c.z, east));
        b = c;
        c = a;
    }
}

static cudaExtent extent_of(const Problem *p) {
    return make_cudaExtent(p->nx * sizeof(float), p->ny, p->nz);
}

static void copy_field(Solver *solver, const float *host, bool up) {
    cudaMemcpy3DParms copy = {};
    copy.extent = extent_of(&solver->problem);
    copy.kind = cudaMemcpyDefault;
    (up ? copy.dstPtr : copy.srcPtr) = solver->fields[solver->steps % 2];
    (up ? copy.srcPtr : copy.dstPtr) =
        make_cudaPitchedPtr((void *)host, copy.extent.width, copy.extent.width, copy.extent.height);
    CUDA_CHECK(cudaMemcpy3D(&copy));
}

Solver *solver_create(const Problem *given, const float *initial, int) {
    Solver *solver = new Solver{*given, {}, 0};
    for (cudaPitchedPtr &field : solver->fields)
        CUDA_CHECK(cudaMalloc3D(&field, extent_of(given)));
    copy_field(solver, initial, true);
    return solver;
}

void solver_advance(Solver *solver, int steps) {
    const Problem &p = solver->problem;
    CUDA_CHECK(cudaMemcpyToSymbol(problem, &p, sizeof p));
    dim3 grid(blocks_for(p.nx, SIDE), blocks_for(p.ny, SIDE), blocks_for(p.nz, SIDE));
    dim3 columns(blocks_for(p.nx / 4, 32), grid.y, grid.z);
    for (; steps > 0; steps--, solver->steps++) {
        cudaPitchedPtr in = solver->fields[solver->steps % 2],
                       out = solver->fields[1 - solver->steps % 2];
        if (p.nx % 4 == 0)
            march<<<columns, dim3(32, SIDE)>>>(in, out);
        else
            diffuse<<<grid, dim3(SIDE, SIDE, SIDE)>>>(in, out);
    }
}

void solver_fetch(Solver *solver, float *field) {
    copy_field(solver, field, false);
}

void solver_destroy(Solver *solver) {
    for (cudaPitchedPtr &field : solver->fields)
        CUDA_CHECK(cudaFree(field.ptr));
    delete solver;
}
