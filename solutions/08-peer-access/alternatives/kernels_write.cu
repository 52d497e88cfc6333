// A small kernel writes each edge plane into the neighbour's halo, and the host waits after every
// step. The residual is found in the last step, and is already in mapped memory when it is asked
// for.
#include "diffusion.h"

#include "lab.h"
#include "plain_kernel.cuh"

#include <algorithm>
#include <vector>

struct Part {
    int start, end;
    float *buffers[2]; // each points at plane `start`
    cudaStream_t stream;
    float *largest; // on the GPU
};

struct Solver {
    Problem problem;
    ptrdiff_t plane;
    size_t plane_bytes;
    int gpus, turn; // buffers[turn] is the current field
    std::vector<Part> parts;
    float *largest; // mapped: one for each GPU
};

static float *plane_on(const Solver *solver, int gpu, int buffer, int z) {
    const Part &part = solver->parts[gpu];
    return part.buffers[buffer] + (z - part.start) * solver->plane;
}

static std::vector<int> neighbours(const Solver *solver, int gpu) {
    std::vector<int> found;
    for (int peer : {gpu - 1, gpu + 1})
        if (peer >= 0 && peer < solver->gpus)
            found.push_back(peer);
    return found;
}

// The plane of `gpu` that `peer` needs.
static int edge(const Solver *solver, int gpu, int peer) {
    return peer < gpu ? solver->parts[gpu].start : solver->parts[gpu].end - 1;
}

static bool linked(int gpu, int peer) {
    int can;
    CUDA_CHECK(cudaDeviceCanAccessPeer(&can, gpu, peer));
    return can;
}

Solver *solver_create(const Problem *problem, const float *initial, int gpus) {
    Solver *solver = new Solver();
    solver->problem = *problem;
    solver->plane = plane_cells(problem);
    solver->plane_bytes = solver->plane * sizeof(float);
    solver->gpus = gpus;
    solver->parts.resize(gpus);
    CUDA_CHECK(cudaSetDevice(0));
    CUDA_CHECK(cudaMallocHost(&solver->largest, gpus * sizeof(float)));
    std::fill_n(solver->largest, gpus, 0);
    for (int gpu = 0; gpu < gpus; gpu++) {
        Part &part = solver->parts[gpu];
        part.start = gpu * (problem->nz / gpus);
        part.end = gpu < gpus - 1 ? part.start + problem->nz / gpus : problem->nz;
        CUDA_CHECK(cudaSetDevice(gpu));
        for (float *&buffer : part.buffers) {
            CUDA_CHECK(cudaMalloc(&buffer, (part.end - part.start + 2) * solver->plane_bytes));
            buffer += solver->plane;
        }
        int low = std::max(part.start - 1, 0), high = std::min(part.end + 1, problem->nz);
        CUDA_CHECK(cudaMemcpy(plane_on(solver, gpu, 0, low), initial + low * solver->plane,
                              (high - low) * solver->plane_bytes, cudaMemcpyDefault));
        for (int peer = 0; peer < gpus; peer++)
            if (peer != gpu && linked(gpu, peer))
                CUDA_CHECK(cudaDeviceEnablePeerAccess(peer, 0));
        CUDA_CHECK(cudaStreamCreateWithFlags(&part.stream, cudaStreamNonBlocking));
        CUDA_CHECK(cudaMalloc(&part.largest, sizeof(float)));
        CUDA_CHECK(cudaDeviceSynchronize());
    }
    return solver;
}

static void step_planes(const Solver *solver, int gpu, int start, int end, cudaStream_t stream) {
    if (start < end)
        diffuse_slab<<<slab_grid(&solver->problem, end - start), slab_block(), 0, stream>>>(
            plane_on(solver, gpu, solver->turn, start), plane_on(solver, gpu, !solver->turn, start),
            solver->problem, start);
}

static __global__ void move_plane(float *to, const float *from, size_t cells) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < cells)
        to[i] = from[i];
}

// From `gpu` to `peer`, by a kernel on the current GPU if there is peer access.
static void pass_plane(const Solver *solver, int gpu, int peer, int buffer, cudaStream_t stream) {
    int z = edge(solver, gpu, peer);
    float *from = plane_on(solver, gpu, buffer, z), *to = plane_on(solver, peer, buffer, z);
    if (linked(gpu, peer) && linked(peer, gpu))
        move_plane<<<blocks_for(solver->plane, 256), 256, 0, stream>>>(to, from, solver->plane);
    else
        CUDA_CHECK(cudaMemcpyPeerAsync(to, peer, from, gpu, solver->plane_bytes, stream));
}

// Floats that are not negative compare as their bits do.
static __global__ void note_change(const float *a, const float *b, size_t cells, int *largest) {
    float mine = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < cells; i += gridDim.x * blockDim.x)
        mine = fmaxf(mine, fabsf(a[i] - b[i]));
    atomicMax(largest, __float_as_int(mine));
}

static void wait_for_all(const Solver *solver) {
    for (const Part &part : solver->parts)
        CUDA_CHECK(cudaStreamSynchronize(part.stream));
}

void solver_advance(Solver *solver, int steps) {
    while (steps-- > 0) {
        for (int gpu = 0; gpu < solver->gpus; gpu++) {
            const Part &part = solver->parts[gpu];
            CUDA_CHECK(cudaSetDevice(gpu));
            step_planes(solver, gpu, part.start, part.end, part.stream);
            for (int peer : neighbours(solver, gpu))
                pass_plane(solver, gpu, peer, !solver->turn, part.stream);
            if (steps > 0)
                continue;
            CUDA_CHECK(cudaMemsetAsync(part.largest, 0, sizeof(float), part.stream));
            note_change<<<32, 128, 0, part.stream>>>(part.buffers[0], part.buffers[1],
                                                     (part.end - part.start) * solver->plane,
                                                     (int *)part.largest);
            move_plane<<<1, 1, 0, part.stream>>>(&solver->largest[gpu], part.largest, 1);
        }
        wait_for_all(solver);
        solver->turn = !solver->turn;
    }
}

float solver_residual(Solver *solver) {
    wait_for_all(solver);
    return *std::max_element(solver->largest, solver->largest + solver->gpus);
}

void solver_fetch(Solver *solver, float *field) {
    for (int gpu = 0; gpu < solver->gpus; gpu++) {
        const Part &part = solver->parts[gpu];
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaDeviceSynchronize());
        CUDA_CHECK(cudaMemcpy(field + part.start * solver->plane, part.buffers[solver->turn],
                              (part.end - part.start) * solver->plane_bytes, cudaMemcpyDefault));
    }
}

void solver_destroy(Solver *solver) {
    for (int gpu = 0; gpu < solver->gpus; gpu++) {
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaDeviceReset());
    }
    delete solver;
}
