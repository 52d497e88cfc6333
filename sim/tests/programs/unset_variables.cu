// A kernel's variables that a thread has not set. See scenario.h.
#include "scenario.h"

enum { N = 32 };

// NOLINTBEGIN(clang-analyzer-core.*): those are the mistakes
__global__ void add_up(int *cells, int count) {
    int sum;
    for (int i = 0; i < count; i++)
        sum += cells[i]; // @add
    cells[0] = sum;
}

__global__ void scale_by_first(int *cells, int setters) {
    int factor;
    if (threadIdx.x < setters)
        factor = cells[N];
    cells[threadIdx.x] *= factor; // @scale
}

__global__ void add_across_lanes(int *cells, int with_data) {
    int own;
    if (threadIdx.x < with_data)
        own = cells[threadIdx.x];
    int other = __shfl_xor_sync(~0U, own, 1); // @shuffle
    if (threadIdx.x < with_data)
        cells[threadIdx.x] = own + other;
}

__global__ void count_found(int *cells, int wanted) {
    int place;
    for (int i = 0; i < N; i++)
        if (((volatile int *)cells)[i] == wanted)
            place = atomicAdd(cells + N, 1);
    cells[place & (N - 1)] = 0; // @place
}

// Idle threads move their rubbish and compute with it, and nobody uses the result.
__global__ void stage_and_ignore(int *cells, int with_data) {
    __shared__ int tile[N];
    int own;
    if (threadIdx.x < with_data)
        own = cells[threadIdx.x];
    tile[threadIdx.x] = 3 * own;
    __syncthreads();
    cells[threadIdx.x] = threadIdx.x < with_data ? tile[with_data - 1 - threadIdx.x] : 0;
}
// NOLINTEND(clang-analyzer-core.*)

static cudaError_t launch(void (*kernel)(int *, int), int threads, int argument) {
    int *cells, host[N + 1] = {0};
    MUST(cudaMalloc(&cells, sizeof host));
    MUST(cudaMemset(cells, 1, sizeof host));
    kernel<<<1, threads>>>(cells, argument);                       // @launch
    MUST(cudaMemcpy(host, cells, sizeof host, cudaMemcpyDefault)); // @fetch
    return cudaFree(cells);
}

// => 1 cudaSuccess: error unwritten-value @add @launch @fetch
SCENARIO(a_sum_with_no_first_value) {
    return launch(add_up, 1, N);
}

// => 1 cudaSuccess: error unwritten-value @scale @launch @fetch
SCENARIO(one_thread_sets_it_for_all) {
    return launch(scale_by_first, N, 1);
}

SCENARIO(each_sets_its_own) {
    return launch(scale_by_first, N, N);
}

// => 1 cudaSuccess: error unwritten-value @shuffle @launch @fetch
SCENARIO(a_lane_with_no_data_is_added) {
    return launch(add_across_lanes, N, 21);
}

SCENARIO(lanes_with_no_data_meet_only_each_other) {
    return launch(add_across_lanes, N, 20);
}

SCENARIO(a_search_that_finds_something) {
    return launch(count_found, 1, 0x01010101);
}

// => 1 cudaSuccess: error unwritten-value @place @launch @place
SCENARIO(a_search_that_finds_nothing) {
    return launch(count_found, 1, 0);
}

SCENARIO(its_value_is_not_used) {
    return launch(stage_and_ignore, N, 20);
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
