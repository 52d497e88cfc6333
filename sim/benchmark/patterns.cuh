// Common kernels other than stencils. They take a stencil's arguments, and its million cells.
#ifndef HALOLAB_SIM_BENCHMARK_PATTERNS_CUH
#define HALOLAB_SIM_BENCHMARK_PATTERNS_CUH

#include "diffusion.h"

enum { SIDE = 1024, ORDER = 192, BINS = 256 };

static __global__ void scaled_copy(const float *in, float *out, Problem p) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = p.weights.centre * in[i];
}

static __global__ void update_in_place(const float *in, float *out, Problem p) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] += p.weights.centre * in[i];
}

static __global__ void tree_reduction(const float *in, float *out, Problem) {
    __shared__ float sums[256];
    sums[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

static __global__ void tiled_product(const float *in, float *out, Problem) {
    __shared__ float a[16][16], b[16][16];
    unsigned x = threadIdx.x, y = threadIdx.y;
    unsigned column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (unsigned start = 0; start < ORDER; start += 16) {
        a[y][x] = in[row * ORDER + start + x];
        b[y][x] = in[(ORDER + start + y) * ORDER + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    out[row * ORDER + column] = sum;
}

static __global__ void tiled_transpose(const float *in, float *out, Problem) {
    __shared__ float tile[32][33];
    for (unsigned y = threadIdx.y; y < 32; y += blockDim.y)
        tile[y][threadIdx.x] = in[(blockIdx.y * 32 + y) * SIDE + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    for (unsigned y = threadIdx.y; y < 32; y += blockDim.y)
        out[(blockIdx.x * 32 + y) * SIDE + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][y];
}

static __global__ void scattering_transpose(const float *in, float *out, Problem) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * SIDE + y] = in[y * SIDE + x];
}

static __global__ void histogram(const float *in, float *out, Problem) {
    __shared__ unsigned counts[BINS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * BINS + threadIdx.x; i < SIDE * SIDE; i += gridDim.x * BINS)
        atomicAdd(&counts[(int)(in[i] * (BINS - 1))], 1);
    __syncthreads();
    atomicAdd((unsigned *)out + threadIdx.x, counts[threadIdx.x]);
}

#endif
