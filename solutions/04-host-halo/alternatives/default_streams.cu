// Default streams, and one pinned buffer with room for every plane. The last GPU takes the
// remainder, halos are exchanged after each step, and a reset does the cleaning up.
#include "diffusion.h"

#include "lab.h"
#include "plain_kernel.cuh"

#include <algorithm>
#include <vector>

struct Solver {
    Problem problem;
    int gpus;
    std::vector<int> start;          // of each slab, and then nz
    std::vector<float *> buffers[2]; // each points at its slab's first own plane
    float *staged;                   // a plane for each of the grid's
};

static void copy_on(int gpu, float *to, const float *from, size_t cells) {
    CUDA_CHECK(cudaSetDevice(gpu));
    CUDA_CHECK(cudaMemcpy(to, from, cells * sizeof(float), cudaMemcpyDefault));
}

static float *plane_on(const Solver *solver, int gpu, int z) {
    return solver->buffers[0][gpu] +
           (z - solver->start[gpu]) * (ptrdiff_t)plane_cells(&solver->problem);
}

Solver *solver_create(const Problem *problem, const float *initial, int gpus) {
    Solver *solver = new Solver{*problem, gpus, {}, {}, NULL};
    size_t plane = plane_cells(problem);
    CUDA_CHECK(cudaMallocHost(&solver->staged, grid_cells(problem) * sizeof(float)));
    for (int gpu = 0; gpu <= gpus; gpu++)
        solver->start.push_back(gpu < gpus ? gpu * (problem->nz / gpus) : problem->nz);
    for (int gpu = 0; gpu < gpus; gpu++) {
        int start = solver->start[gpu], end = solver->start[gpu + 1];
        CUDA_CHECK(cudaSetDevice(gpu));
        for (std::vector<float *> &buffers : solver->buffers) {
            float *memory;
            CUDA_CHECK(cudaMalloc(&memory, (end - start + 2) * plane * sizeof(float)));
            buffers.push_back(memory + plane);
        }
        int low = std::max(start - 1, 0), high = std::min(end + 1, problem->nz);
        copy_on(gpu, plane_on(solver, gpu, low), initial + low * plane, (high - low) * plane);
    }
    return solver;
}

static void pass_plane(const Solver *solver, int gpu, int z, bool down) {
    size_t plane = plane_cells(&solver->problem);
    float *host = solver->staged + z * plane, *device = plane_on(solver, gpu, z);
    CUDA_CHECK(cudaSetDevice(gpu));
    CUDA_CHECK(cudaMemcpyAsync(down ? host : device, down ? device : host, plane * sizeof(float),
                               cudaMemcpyDefault));
}

static void pass_planes(const Solver *solver, bool down) {
    for (int gpu = 1; gpu < solver->gpus; gpu++) {
        pass_plane(solver, down ? gpu : gpu - 1, solver->start[gpu], down);
        pass_plane(solver, down ? gpu - 1 : gpu, solver->start[gpu] - 1, down);
    }
    for (int gpu = 0; gpu < solver->gpus; gpu++) {
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaDeviceSynchronize());
    }
}

void solver_advance(Solver *solver, int steps) {
    while (steps-- > 0) {
        for (int gpu = 0; gpu < solver->gpus; gpu++) {
            int start = solver->start[gpu], planes = solver->start[gpu + 1] - start;
            CUDA_CHECK(cudaSetDevice(gpu));
            diffuse_slab<<<slab_grid(&solver->problem, planes), slab_block()>>>(
                solver->buffers[0][gpu], solver->buffers[1][gpu], solver->problem, start);
        }
        solver->buffers[0].swap(solver->buffers[1]);
        pass_planes(solver, true);
        pass_planes(solver, false);
    }
}

void solver_fetch(Solver *solver, float *field) {
    size_t plane = plane_cells(&solver->problem);
    for (int gpu = 0; gpu < solver->gpus; gpu++)
        for (int z = solver->start[gpu]; z < solver->start[gpu + 1]; z++)
            copy_on(gpu, field + z * plane, plane_on(solver, gpu, z), plane);
}

void solver_destroy(Solver *solver) {
    CUDA_CHECK(cudaFreeHost(solver->staged));
    for (int gpu = 0; gpu < solver->gpus; gpu++) {
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaDeviceReset());
    }
    delete solver;
}
