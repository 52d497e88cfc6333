// The harness for diffusion.h.
#include "common/harness/harness.h"

#include "common/problems/diffusion_problem.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { TIMED_COPIES = 20 };

#pragma weak solver_residual

// A step must read and write every cell, so it cannot beat a copy of the grid by much.
static void measure_copy(size_t bytes) {
    void *from, *to;
    CUDA_CHECK(cudaSetDevice(0));
    if (cudaMalloc(&from, bytes) != cudaSuccess || cudaMalloc(&to, bytes) != cudaSuccess)
        return;
    CUDA_CHECK(cudaMemset(from, 1, bytes));
    CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    double start = harness_phase("limit");
    for (int i = 0; i < TIMED_COPIES; i++)
        CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    harness_report("limit_seconds", harness_phase("harness") - start);
    harness_report("limit_units", TIMED_COPIES);
    CUDA_CHECK(cudaFree(from));
    CUDA_CHECK(cudaFree(to));
}

static double advance(Solver *solver, int steps, int gpus) {
    double start = harness_phase("work");
    solver_advance(solver, steps);
    harness_wait(gpus, "solver_advance");
    return harness_phase("harness") - start;
}

static void fetch(Solver *solver, float *field, size_t cells) {
    for (size_t i = 0; i < cells; i++)
        field[i] = UNFETCHED;
    harness_phase("fetch");
    solver_fetch(solver, field);
    harness_phase("harness");
}

static float ask_residual(Solver *solver, const Settings *settings) {
    if (setting(settings, "residual") == 0 || !solver_residual)
        return NAN;
    harness_phase("residual");
    float residual = solver_residual(solver);
    harness_phase("harness");
    return residual;
}

int main(int count, char **arguments) {
    const Settings *settings = harness_start(count, arguments);
    Problem problem = diffusion_problem(settings);
    int gpus = (int)setting(settings, "gpus"), steps = (int)setting(settings, "steps");
    size_t cells = grid_cells(&problem);
    float *initial = harness_floats(cells), *field = harness_floats(cells);
    diffusion_initial_field(settings, initial);

    harness_phase("create");
    Solver *solver = solver_create(&problem, initial, gpus);
    harness_wait(gpus, "solver_create");
    int first_steps = steps > 0;
    advance(solver, first_steps, gpus);
    ask_residual(solver, settings);
    fetch(solver, field, cells);
    double seconds = advance(solver, steps - first_steps, gpus);
    harness_report("residual", ask_residual(solver, settings));
    fetch(solver, field, cells);
    harness_output(field, cells);
    harness_phase("destroy");
    solver_destroy(solver);
    harness_wait(gpus, "solver_destroy");

    harness_phase("harness");
    if (setting(settings, "timed") != 0 && gpus == 1)
        measure_copy(cells * sizeof(float));
    harness_report("work_seconds", seconds);
    harness_report("work_units", steps - first_steps);
    harness_report("output_address", (double)(uintptr_t)field);
    harness_report("finished", 1);
    free(initial);
    free(field);
    return 0;
}
