// Edges first, and then an urgent stream pushes them, by a kernel where there is peer access. Every
// step waits for the whole of the last exchange, and the host waits once at the end of each call.
#include "diffusion.h"

#include "lab.h"
#include "plain_kernel.cuh"

#include <algorithm>
#include <vector>

struct Part {
    int start, end;
    float *buffers[2]; // each points at plane `start`
    cudaStream_t compute, transfer;
    cudaEvent_t edges_done, exchanged;
};

struct Solver {
    Problem problem;
    ptrdiff_t plane;
    size_t plane_bytes;
    int gpus, turn; // buffers[turn] is the current field
    std::vector<Part> parts;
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
        CUDA_CHECK(cudaStreamCreateWithFlags(&part.compute, cudaStreamNonBlocking));
        CUDA_CHECK(cudaStreamCreateWithPriority(&part.transfer, cudaStreamNonBlocking, -1));
        CUDA_CHECK(cudaEventCreate(&part.edges_done));
        CUDA_CHECK(cudaEventCreate(&part.exchanged));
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

void solver_advance(Solver *solver, int steps) {
    while (steps-- > 0) {
        for (int gpu = 0; gpu < solver->gpus; gpu++) {
            const Part &part = solver->parts[gpu];
            CUDA_CHECK(cudaSetDevice(gpu));
            step_planes(solver, gpu, part.start, part.start + 1, part.compute);
            step_planes(solver, gpu, std::max(part.start + 1, part.end - 1), part.end,
                        part.compute);
            CUDA_CHECK(cudaEventRecord(part.edges_done, part.compute));
            step_planes(solver, gpu, part.start + 1, part.end - 1, part.compute);
            CUDA_CHECK(cudaStreamWaitEvent(part.transfer, part.edges_done));
            for (int peer : neighbours(solver, gpu))
                pass_plane(solver, gpu, peer, !solver->turn, part.transfer);
            CUDA_CHECK(cudaEventRecord(part.exchanged, part.transfer));
        }
        for (const Part &part : solver->parts)
            for (const Part &other : solver->parts)
                CUDA_CHECK(cudaStreamWaitEvent(part.compute, other.exchanged));
        solver->turn = !solver->turn;
    }
    for (const Part &part : solver->parts)
        CUDA_CHECK(cudaStreamSynchronize(part.compute));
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
