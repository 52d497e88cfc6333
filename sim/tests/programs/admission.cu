// Kernels that a GPU has no room for, or has yet to load. See scenario.h.
#include "scenario.h"

enum { VALUES = 100, MOST_THREADS = 1024 };

static float *data;
static int *flag;
static cudaStream_t streams[2];

static __device__ __forceinline__ void churn(float *cells, int rounds) {
    float values[VALUES];
    if (rounds == 0)
        return;
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        values[i] = cells[i];
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            values[i] *= values[(i + 7) % VALUES];
    }
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        cells[i] = values[i];
}

__global__ void large(float *cells, int rounds) {
    churn(cells, rounds);
}

__global__ void __launch_bounds__(MOST_THREADS) bounded(float *cells, int rounds) {
    churn(cells, rounds);
}

__global__ void await(volatile int *flag) {
    while (threadIdx.x == 0 && *flag == 0) // @poll
        continue;
}

__global__ void raise(volatile int *flag) {
    *flag = 1;
}

static int multiprocessors(void) {
    int count;
    MUST(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
    return count;
}

static cudaError_t launch_together(int blocks_each) {
    int rounds = 0;
    void *arguments[] = {&data, &rounds};
    int blocks = blocks_each * multiprocessors();
    return cudaLaunchCooperativeKernel((void *)large, blocks, 128, arguments); // @together
}

static void load_raise(void) {
    cudaFuncAttributes attributes;
    MUST(cudaFuncGetAttributes(&attributes, raise));
}

static void start_waiting(int blocks = 1) {
    MUST(cudaMalloc(&flag, sizeof *flag));
    MUST(cudaMemset(flag, 0, sizeof *flag));
    MUST(cudaDeviceSynchronize());
    for (cudaStream_t &stream : streams)
        MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    await<<<blocks, MOST_THREADS, 0, streams[0]>>>(flag); // @await
}

static cudaError_t end_waiting(void) {
    raise<<<1, 1, 0, streams[1]>>>(flag); // @raise
    MUST(cudaDeviceSynchronize());        // @sync
    return cudaFree(flag);
}

// => 1 cudaErrorLaunchOutOfResources: error launch-shape @launch
SCENARIO(too_many_registers_for_the_block) {
    large<<<1, 256>>>(data, 0);
    MUST(cudaGetLastError());
    large<<<1, MOST_THREADS>>>(data, 0); // @launch
    return cudaGetLastError();
}

SCENARIO(bounds_or_a_question_avoid_that) {
    int blocks, threads;
    bounded<<<1, MOST_THREADS>>>(data, 0);
    MUST(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, large));
    EXPECT(threads < MOST_THREADS);
    large<<<1, threads>>>(data, 0);
    return cudaGetLastError();
}

// => 1 cudaErrorCooperativeLaunchTooLarge: error launch-shape @together
SCENARIO(too_many_for_a_cooperative_grid) {
    MUST(launch_together(2));
    return launch_together(6);
}

SCENARIO(the_occupancy_that_was_told_holds) {
    int blocks;
    MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, large, 128, 0));
    return launch_together(blocks);
}

// => 1 : error deadlock @poll @await @raise @sync
SCENARIO(a_kernel_is_loaded_behind_one_that_waits_for_it) {
    start_waiting();
    return end_waiting();
}

// => 1 : error deadlock @poll @await @raise @sync
SCENARIO(it_is_asked_about_too_late) {
    start_waiting();
    load_raise();
    return end_waiting();
}

// => 1 : error deadlock @poll @await @raise @sync
SCENARIO(a_reset_unloads_it) {
    load_raise();
    MUST(cudaDeviceReset());
    start_waiting();
    return end_waiting();
}

SCENARIO(all_are_loaded_at_the_start) {
    setenv("CUDA_MODULE_LOADING", "EAGER", true);
    start_waiting();
    return end_waiting();
}

SCENARIO(waiting_blocks_leave_a_multiprocessor_free) {
    load_raise();
    start_waiting(multiprocessors() - 1);
    return end_waiting();
}

// => 1 : error deadlock @poll @await @raise @sync
SCENARIO(or_fill_them_all) {
    load_raise();
    start_waiting(2 * multiprocessors());
    return end_waiting();
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
