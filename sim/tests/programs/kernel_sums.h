// Runs a kernel that reads ones and writes over zeros, and checks the sum of what it wrote.
#ifndef HALOLAB_SIM_TESTS_KERNEL_SUMS_H
#define HALOLAB_SIM_TESTS_KERNEL_SUMS_H

#include "scenario.h"

enum { SIDE = 64, CELLS = SIDE * SIDE, THREADS = 128, BLOCKS = CELLS / THREADS };

static cudaError_t sums_to(long wanted, void (*kernel)(const int *in, int *out), dim3 grid = BLOCKS,
                           dim3 block = THREADS, bool cooperative = false) {
    static int cells[CELLS];
    int *in, *out;
    for (int &cell : cells)
        cell = 1;
    MUST(cudaMalloc(&in, sizeof cells));
    MUST(cudaMalloc(&out, sizeof cells));
    MUST(cudaMemcpy(in, cells, sizeof cells, cudaMemcpyHostToDevice));
    MUST(cudaMemset(out, 0, sizeof cells));
    void *arguments[] = {(void *)&in, (void *)&out};
    MUST(cooperative ? cudaLaunchCooperativeKernel((void *)kernel, grid, block, arguments)
                     : cudaLaunchKernel((void *)kernel, grid, block, arguments));
    MUST(cudaMemcpy(cells, out, sizeof cells, cudaMemcpyDeviceToHost));
    for (int cell : cells)
        wanted -= cell;
    EXPECT(wanted == 0);
    MUST(cudaFree(in));
    return cudaFree(out);
}

static __device__ int grid_thread(void) {
    return (int)(blockIdx.x * blockDim.x + threadIdx.x);
}

#endif
