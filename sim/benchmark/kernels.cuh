// One step of the stencil, in the ways that students write it.
#ifndef HALOLAB_SIM_BENCHMARK_KERNELS_CUH
#define HALOLAB_SIM_BENCHMARK_KERNELS_CUH

#include "diffusion.h"

enum { TILE_X = 32, TILE_Y = 4, TILE_Z = 4, PLANES_PER_THREAD = 4 };

static __device__ float weigh(Weights w, float centre, float west, float east, float south,
                              float north, float below, float above) {
    return w.centre * centre + w.west * west + w.east * east + w.south * south + w.north * north +
           w.below * below + w.above * above;
}

static __device__ size_t cell(Problem p, int x, int y, int z) {
    return x + p.nx * (y + (size_t)p.ny * z);
}

static __device__ void update_cell(const float *in, float *out, Problem p, int x, int y, int z) {
    size_t i = cell(p, x, y, z), plane = (size_t)p.nx * p.ny;
    out[i] = weigh(p.weights, in[i], in[x > 0 ? i - 1 : i], in[x < p.nx - 1 ? i + 1 : i],
                   in[y > 0 ? i - p.nx : i], in[y < p.ny - 1 ? i + p.nx : i],
                   in[z > 0 ? i - plane : i], in[z < p.nz - 1 ? i + plane : i]);
}

static __global__ void per_point(const float *in, float *out, Problem p) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < p.nx && y < p.ny)
        update_cell(in, out, p, x, y, blockIdx.z);
}

static __global__ void per_column(const float *in, float *out, Problem p) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < p.nx && y < p.ny)
        for (int z = 0; z < p.nz; z++)
            update_cell(in, out, p, x, y, z);
}

static __global__ void grid_stride(const float *in, float *out, Problem p) {
    size_t cells = (size_t)p.nx * p.ny * p.nz;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < cells; i += gridDim.x * blockDim.x)
        update_cell(in, out, p, i % p.nx, i / p.nx % p.ny, i / p.nx / p.ny);
}

static __device__ float clamped(const float *in, Problem p, int x, int y, int z) {
    return in[cell(p, min(max(x, 0), p.nx - 1), min(max(y, 0), p.ny - 1),
                   min(max(z, 0), p.nz - 1))];
}

// The tiled kernels and the shuffling one need a grid that their blocks cover exactly.
static __global__ void marching_tile(const float *in, float *out, Problem p) {
    __shared__ float tile[TILE_Y + 2][TILE_X + 2];
    int x = blockIdx.x * TILE_X + threadIdx.x, tx = threadIdx.x + 1;
    int y = blockIdx.y * TILE_Y + threadIdx.y, ty = threadIdx.y + 1;
    float centre = in[cell(p, x, y, 0)], below = centre;
    for (int z = 0; z < p.nz; z++) {
        float above = clamped(in, p, x, y, z + 1);
        tile[ty][tx] = centre;
        if (tx == 1)
            tile[ty][0] = clamped(in, p, x - 1, y, z);
        if (tx == TILE_X)
            tile[ty][TILE_X + 1] = clamped(in, p, x + 1, y, z);
        if (ty == 1)
            tile[0][tx] = clamped(in, p, x, y - 1, z);
        if (ty == TILE_Y)
            tile[TILE_Y + 1][tx] = clamped(in, p, x, y + 1, z);
        __syncthreads();
        out[cell(p, x, y, z)] = weigh(p.weights, centre, tile[ty][tx - 1], tile[ty][tx + 1],
                                      tile[ty - 1][tx], tile[ty + 1][tx], below, above);
        __syncthreads();
        below = centre;
        centre = above;
    }
}

// The block's threads share out the loading of the tile and its halo.
static __global__ void solid_tile(const float *in, float *out, Problem p) {
    enum { WIDTH = TILE_X + 2, HEIGHT = TILE_Y + 2, DEPTH = TILE_Z + 2 };
    __shared__ float tile[DEPTH][HEIGHT][WIDTH];
    int x0 = blockIdx.x * TILE_X, y0 = blockIdx.y * TILE_Y, z0 = blockIdx.z * TILE_Z;
    int thread = threadIdx.x + TILE_X * (threadIdx.y + TILE_Y * threadIdx.z);
    for (int i = thread; i < WIDTH * HEIGHT * DEPTH; i += TILE_X * TILE_Y * TILE_Z) {
        int x = i % WIDTH, y = i / WIDTH % HEIGHT, z = i / (WIDTH * HEIGHT);
        tile[z][y][x] = clamped(in, p, x0 + x - 1, y0 + y - 1, z0 + z - 1);
    }
    __syncthreads();
    int x = threadIdx.x + 1, y = threadIdx.y + 1, z = threadIdx.z + 1;
    out[cell(p, x0 + x - 1, y0 + y - 1, z0 + z - 1)] =
        weigh(p.weights, tile[z][y][x], tile[z][y][x - 1], tile[z][y][x + 1], tile[z][y - 1][x],
              tile[z][y + 1][x], tile[z - 1][y][x], tile[z + 1][y][x]);
}

static __global__ void shuffling(const float *in, float *out, Problem p) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    int y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z;
    float centre = in[cell(p, x, y, z)];
    float west = __shfl_up_sync(~0U, centre, 1), east = __shfl_down_sync(~0U, centre, 1);
    if (lane == 0)
        west = clamped(in, p, x - 1, y, z);
    if (lane == 31)
        east = clamped(in, p, x + 1, y, z);
    out[cell(p, x, y, z)] = weigh(p.weights, centre, west, east, clamped(in, p, x, y - 1, z),
                                  clamped(in, p, x, y + 1, z), clamped(in, p, x, y, z - 1),
                                  clamped(in, p, x, y, z + 1));
}

static __device__ float4 load4(const float *cells) {
    return *(const float4 *)cells;
}

// Each thread takes four cells along x and marches up a few planes.
static __global__ void marching_float4(const float *__restrict__ in, float *__restrict__ out,
                                       Problem p) {
    int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    int y = blockIdx.y * blockDim.y + threadIdx.y, first_z = blockIdx.z * PLANES_PER_THREAD;
    if (x >= p.nx || y >= p.ny)
        return;
    size_t i = cell(p, x, y, first_z), plane = (size_t)p.nx * p.ny;
    Weights w = p.weights;
    float4 centre = load4(in + i), below = first_z > 0 ? load4(in + i - plane) : centre;
#pragma unroll
    for (int k = 0; k < PLANES_PER_THREAD; k++, i += plane) {
        if (first_z + k >= p.nz)
            return;
        float4 above = first_z + k < p.nz - 1 ? load4(in + i + plane) : centre;
        float4 south = y > 0 ? load4(in + i - p.nx) : centre;
        float4 north = y < p.ny - 1 ? load4(in + i + p.nx) : centre;
        float west = x > 0 ? in[i - 1] : centre.x, east = x + 4 < p.nx ? in[i + 4] : centre.w;
        *(float4 *)(out + i) =
            make_float4(weigh(w, centre.x, west, centre.y, south.x, north.x, below.x, above.x),
                        weigh(w, centre.y, centre.x, centre.z, south.y, north.y, below.y, above.y),
                        weigh(w, centre.z, centre.y, centre.w, south.z, north.z, below.z, above.z),
                        weigh(w, centre.w, centre.z, east, south.w, north.w, below.w, above.w));
        below = centre;
        centre = above;
    }
}

#endif
