// Threads for everything, with `parallel for`, blocking copies through pinned memory, and two
// sets of host planes used in turn, so that a step needs one barrier.
#include "diffusion.h"

#include "lab.h"
#include "plain_kernel.cuh"

#include <utility>
#include <vector>

struct Slab {
    int first, planes;
    float *now, *next;
    float *edges[2][2]; // by the step's parity, then bottom or top
};

struct Solver {
    Problem problem;
    size_t plane;
    std::vector<Slab> slabs;
};

static void copy(const Solver *solver, float *to, const float *from, int planes) {
    CUDA_CHECK(cudaMemcpy(to, from, planes * solver->plane * sizeof(float), cudaMemcpyDefault));
}

// Runs `work(gpu, slab)` for every slab, each in its own thread.
template <typename Work> static void each_slab(Solver *solver, Work work) {
    int gpus = (int)solver->slabs.size();
#pragma omp parallel for num_threads(gpus) schedule(static, 1)
    for (int gpu = 0; gpu < gpus; gpu++) {
        CUDA_CHECK(cudaSetDevice(gpu));
        work(gpu, solver->slabs[gpu]);
    }
}

Solver *solver_create(const Problem *problem, const float *initial, int gpus) {
    Solver *solver = new Solver{*problem, plane_cells(problem), std::vector<Slab>(gpus)};
    int least = problem->nz / gpus, extra = problem->nz % gpus;
    each_slab(solver, [=](int gpu, Slab &slab) {
        slab.first = gpu * least + (gpu < extra ? gpu : extra);
        slab.planes = least + (gpu < extra);
        CUDA_CHECK(cudaMalloc(&slab.now, (slab.planes + 2) * solver->plane * sizeof(float)));
        CUDA_CHECK(cudaMalloc(&slab.next, (slab.planes + 2) * solver->plane * sizeof(float)));
        for (int i = 0; i < 4; i++)
            CUDA_CHECK(cudaMallocHost(&slab.edges[i / 2][i % 2], solver->plane * sizeof(float)));
        copy(solver, slab.now + solver->plane, initial + slab.first * solver->plane, slab.planes);
    });
    return solver;
}

void solver_advance(Solver *solver, int steps) {
    size_t plane = solver->plane;
    int last = (int)solver->slabs.size() - 1;
    for (int round = 0; round <= steps; round++)
        each_slab(solver, [=](int gpu, Slab &slab) {
            int old = 1 - round % 2;
            if (round > 0) {
                if (gpu > 0)
                    copy(solver, slab.now, solver->slabs[gpu - 1].edges[old][1], 1);
                if (gpu < last)
                    copy(solver, slab.now + (slab.planes + 1) * plane,
                         solver->slabs[gpu + 1].edges[old][0], 1);
                diffuse_slab<<<slab_grid(&solver->problem, slab.planes), slab_block()>>>(
                    slab.now + plane, slab.next + plane, solver->problem, slab.first);
                std::swap(slab.now, slab.next);
            }
            if (round < steps) {
                copy(solver, slab.edges[1 - old][0], slab.now + plane, 1);
                copy(solver, slab.edges[1 - old][1], slab.now + slab.planes * plane, 1);
            }
        });
}

void solver_fetch(Solver *solver, float *field) {
    each_slab(solver, [=](int, Slab &slab) {
        copy(solver, field + slab.first * solver->plane, slab.now + solver->plane, slab.planes);
    });
}

void solver_destroy(Solver *solver) {
    each_slab(solver, [](int, Slab &slab) {
        CUDA_CHECK(cudaFree(slab.now));
        CUDA_CHECK(cudaFree(slab.next));
        for (int i = 0; i < 4; i++)
            CUDA_CHECK(cudaFreeHost(slab.edges[i / 2][i % 2]));
    });
    delete solver;
}
