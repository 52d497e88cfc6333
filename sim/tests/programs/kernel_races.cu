// Races between the threads of a kernel, and barriers that they do not all reach.
#include "scenario.h"

enum { THREADS = 64, BLOCKS = 4, CELLS = THREADS * BLOCKS };

static int *zeros(void) {
    int *memory;
    MUST(cudaMalloc(&memory, 4 * CELLS * sizeof(int))); // @allocated
    MUST(cudaMemset(memory, 0, 4 * CELLS * sizeof(int)));
    return memory;
}

static cudaError_t launch(void (*kernel)(int *), int blocks, int threads) {
    int *memory = zeros();
    kernel<<<blocks, threads>>>(memory); // @launch
    MUST(cudaDeviceSynchronize());
    return cudaFree(memory);
}

#define EIGHT(x) x, x, x, x, x, x, x, x
__device__ int table[2 * CELLS] = {EIGHT(EIGHT(EIGHT(-1)))};

__global__ void shift_table(int *) {
    if (blockIdx.x == 0)
        atomicMax(&table[0], table[CELLS - 1]); // @table-read
    else if (threadIdx.x == 0)
        table[CELLS - 1] = 2; // @table-write
}

__global__ void read_bins_early(int *out) {
    __shared__ int bins[THREADS];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[out[threadIdx.x]], 1); // @count
    if (bins[threadIdx.x] > 0)             // @bin
        atomicAdd(&out[CELLS + threadIdx.x], bins[threadIdx.x]);
}

__global__ void look_before_counting(int *out) {
    while (out[0] < 10)
        out[1 + atomicAdd(out, 1) % CELLS] = 1;
}

__global__ void count_in_block_scope(int *out) {
    atomicAdd_block(&out[1 + blockIdx.x], 1);
    atomicAdd_block(out, 1); // @narrow
}

static __device__ void meet_and_store(int *out, int value) {
    __syncthreads();
    out[threadIdx.x] = value;
}

__global__ void call_from_two_branches(int *out) {
    if (threadIdx.x < 32) {
        meet_and_store(out, 1); // @one-call
        atomicAdd(out + CELLS, 1);
    } else {
        atomicMax(out + CELLS, 1);
        meet_and_store(out, 2); // @other-call
    }
}

template <typename Meet> static __device__ void meet_in_two_branches(int *out, Meet meet) {
    if (threadIdx.x < 32) {
        meet(1); // @one-outer
        atomicAdd(out + CELLS, 1);
    } else {
        atomicMax(out + CELLS, 1);
        meet(2); // @other-outer
    }
}

static __device__ __noinline__ void meet_in_a_call(int *out, int value) {
    meet_and_store(out, value);
}

__global__ void call_through_inlined_code(int *out) {
    meet_in_two_branches(out, [=](int value) { meet_and_store(out, value); });
}

__global__ void call_through_a_call(int *out) {
    meet_in_two_branches(out, [=](int value) { meet_in_a_call(out, value); });
}

__global__ void reverse(int *out) {
    __shared__ int tile[THREADS];
    tile[threadIdx.x] = out[threadIdx.x];                  // @fill
    out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x]; // @use
}

__global__ void reuse_tile(int *out) {
    __shared__ int tile[THREADS];
    for (int turn = 0; turn < out[CELLS] + 3; turn++) {
        tile[threadIdx.x] = turn; // @refill
        __syncthreads();
        out[threadIdx.x] += tile[THREADS - 1 - threadIdx.x]; // @reuse
    }
}

__global__ void sync_half_a_warp(int *out) {
    __shared__ int tile[32];
    tile[threadIdx.x] = out[threadIdx.x]; // @half-fill
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    out[threadIdx.x] = tile[threadIdx.x ^ 16]; // @half-use
}

__global__ void count_before_clearing(int *out) {
    __shared__ int bins[THREADS];
    bins[threadIdx.x] = 0;                          // @clear
    atomicAdd(&bins[THREADS - 1 - threadIdx.x], 1); // @count
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void lockstep_maximum(int *out) {
    __shared__ volatile int best[THREADS];
    best[threadIdx.x] = best[threadIdx.x + 32] = out[threadIdx.x] + (int)threadIdx.x;
    __syncthreads();
    for (int gap = 16 + out[0]; gap > 0; gap /= 2) {
        int other = best[threadIdx.x + gap]; // @other-lane
        if (other > best[threadIdx.x])
            best[threadIdx.x] = other; // @own-lane
    }
}

__global__ void volatile_for_a_barrier(int *out) {
    __shared__ int tile[THREADS];
    ((volatile int *)tile)[threadIdx.x] = (int)threadIdx.x; // @volatile-fill
    if (tile[THREADS - 1 - threadIdx.x] > 3)                // @volatile-use
        atomicAdd(out, 1);
}

__global__ void flag_without_fence(int *out) {
    __shared__ volatile int ready, message;
    if (threadIdx.x == 0)
        ready = message = 0;
    __syncthreads();
    if (threadIdx.x == 32) {
        message = 7; // @message
        ready = 1;
    }
    while (!ready)
        continue;
    out[threadIdx.x] = message; // @delivery
}

__global__ void smooth(const int *in, int *out) {
    int i = 1 + (int)(blockIdx.x * blockDim.x + threadIdx.x);
    int sum = in[i - 1] + in[i + 1]; // @neighbours
    __syncthreads();
    out[i] = sum; // @cell
}

__global__ void add_without_atomic(int *sum) {
    *sum += (int)threadIdx.x + 1; // @add
}

__global__ void name_a_winner(int *winner) {
    *winner = (int)blockIdx.x; // @winner
}

__global__ void overlap_by_a_byte(int *memory) {
    if (threadIdx.x == 0)
        memory[0] = -1; // @word
    else
        ((char *)memory)[2 + threadIdx.x] = 1; // @byte
}

// The one read that is in no order with the write lies behind hundreds that are.
__global__ void write_after_many_reads(int *memory) {
    int sum = 0;
    for (int turn = 0; turn < (blockIdx.x ? 300 : 1); turn++) {
        sum += memory[0]; // @many
        __syncthreads();
    }
    if (blockIdx.x == 1 && threadIdx.x == 0)
        memory[0] = sum + 1; // @last
}

__global__ void signal_without_fence(int *memory) {
    memory[1 + blockIdx.x] = 1; // @result
    if (memory[CELLS])
        __threadfence_block();
    if (atomicAdd(memory, 1) == 1)
        memory[3] = memory[2 - blockIdx.x]; // @gather
}

__global__ void write_after_fence(int *memory) {
    __threadfence();
    memory[1 + blockIdx.x] = 1; // @late
    if (atomicAdd(memory, 1) == 1)
        memory[3] = memory[2 - blockIdx.x]; // @early
}

__global__ void barrier_in_each_branch(int *out) {
    if (threadIdx.x % 2) {
        out[threadIdx.x] = 1;
        __syncthreads(); // @odd
        atomicAdd(&out[CELLS], 1);
    } else {
        __syncthreads(); // @even
        out[threadIdx.x] = 2;
    }
}

__global__ void barrier_in_uneven_loop(int *out) {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < THREADS + 32; i += THREADS) {
        out[i] = 1;
        __syncthreads(); // @loop
    }
    __syncthreads(); // @after
}

__global__ void barrier_for_some(int *memory) {
    if (threadIdx.x >= THREADS / 2) {
        memory[THREADS + threadIdx.x] = 1;
        __syncthreads(); // @some
    }
    memory[threadIdx.x] = 2; // @past
}

__global__ void leave_or_skip_together(int *memory) {
    int i = blockIdx.x * THREADS + threadIdx.x, value = memory[CELLS + i];
    if (threadIdx.x % 3 == 0) {
        memory[i] = 0;
        return;
    }
    if (blockIdx.x % 2 == 0)
        __syncthreads();
    memory[i] = value + 1;
}

// => 1 cudaSuccess: error shared-race @fill @use @launch
SCENARIO(missing_barrier) {
    return launch(reverse, 1, THREADS);
}

// => 1 cudaSuccess: error shared-race @fill @use @launch
SCENARIO(missing_barrier_within_a_warp) {
    return launch(reverse, 1, 32);
}

// => 1 cudaSuccess: error shared-race @refill @reuse @launch
SCENARIO(missing_second_barrier) {
    return launch(reuse_tile, 1, THREADS);
}

// => 1 cudaSuccess: error shared-race @half-fill @half-use @launch
SCENARIO(warp_barrier_of_other_lanes) {
    return launch(sync_half_a_warp, 1, 32);
}

// => 1 cudaSuccess: error shared-race @clear @count @launch
SCENARIO(histogram_not_cleared_first) {
    return launch(count_before_clearing, 1, THREADS);
}

// => 1 cudaSuccess: error kernel-race @cell @neighbours @steps @allocated
SCENARIO(stencil_in_place) {
    int *grid = zeros();
    for (int step = 0; step < 3; step++)
        smooth<<<BLOCKS, THREADS>>>(grid, grid); // @steps
    return cudaFree(grid);
}

// => 1 cudaSuccess: error kernel-race @cell @neighbours @steps @managed
SCENARIO(stencil_in_place_in_managed_memory) {
    int *grid;
    MUST(cudaMallocManaged(&grid, 2 * CELLS * sizeof(int))); // @managed
    MUST(cudaMemset(grid, 0, 2 * CELLS * sizeof(int)));
    smooth<<<BLOCKS, THREADS>>>(grid + 8, grid); // @steps
    return cudaFree(grid);
}

SCENARIO(stencil_in_place_in_one_block) {
    int *grid = zeros();
    smooth<<<1, THREADS>>>(grid, grid);
    return cudaFree(grid);
}

SCENARIO(stencil_between_halves_of_a_buffer) {
    int *grid = zeros();
    smooth<<<BLOCKS, THREADS>>>(grid, grid + CELLS + 1);
    return cudaFree(grid);
}

// => 1 cudaSuccess: error kernel-race @add @add @launch @allocated
SCENARIO(sum_without_atomic) {
    return launch(add_without_atomic, 1, 2);
}

// => 1 cudaSuccess: error kernel-race @winner @winner @launch @allocated
SCENARIO(blocks_store_different_values) {
    return launch(name_a_winner, 2, THREADS);
}

// => 1 cudaSuccess: error kernel-race @byte @word @launch @allocated
SCENARIO(one_byte_in_common) {
    return launch(overlap_by_a_byte, 1, 2);
}

// => 1 cudaSuccess: error kernel-race @last @many @launch @allocated
SCENARIO(old_read_by_another_block) {
    return launch(write_after_many_reads, 2, THREADS);
}

// => 1 cudaSuccess: error kernel-race @result @gather @launch @allocated
SCENARIO(atomic_without_fence) {
    return launch(signal_without_fence, 2, 1);
}

// => 1 cudaSuccess: error kernel-race @result @gather @fenced @allocated
SCENARIO(fence_for_the_block_only) {
    int *memory = zeros();
    MUST(cudaMemset(memory + CELLS, 1, sizeof(int)));
    signal_without_fence<<<2, 1>>>(memory); // @fenced
    return cudaFree(memory);
}

// => 1 cudaSuccess: error kernel-race @late @early @launch @allocated
SCENARIO(fence_too_early) {
    return launch(write_after_fence, 2, 1);
}

// => 1 cudaSuccess: error divergent-barrier @odd @even @launch
SCENARIO(barriers_in_branches) {
    return launch(barrier_in_each_branch, 1, THREADS);
}

// => 1 cudaSuccess: error divergent-barrier @loop @after @launch
SCENARIO(barrier_in_loop_of_uneven_length) {
    return launch(barrier_in_uneven_loop, 1, THREADS);
}

// => 1 cudaSuccess: error divergent-barrier @some @past @launch
SCENARIO(some_threads_go_round_a_barrier) {
    return launch(barrier_for_some, 2, THREADS);
}

SCENARIO(an_early_return_with_a_store_and_a_barrier_that_all_skip) {
    return launch(leave_or_skip_together, BLOCKS, THREADS);
}

// => 1 cudaSuccess: error kernel-race @table-write @table-read @launch
SCENARIO(a_variable_with_many_first_values) {
    return launch(shift_table, 2, 1);
}

// => 1 cudaSuccess: error shared-race @count @bin @launch
SCENARIO(a_histogram_is_read_with_no_barrier) {
    return launch(read_bins_early, 1, THREADS);
}

SCENARIO(a_look_before_an_atomic_is_no_race) {
    return launch(look_before_counting, BLOCKS, THREADS);
}

// => 1 cudaSuccess: error kernel-race @narrow @narrow @launch @allocated
SCENARIO(block_scope_between_blocks) {
    return launch(count_in_block_scope, BLOCKS, THREADS);
}

// => 1 cudaSuccess: error divergent-barrier @one-call @other-call @launch
SCENARIO(two_calls_of_a_function_with_a_barrier) {
    return launch(call_from_two_branches, 1, THREADS);
}

// => 2 cudaSuccess: warning unchecked
SCENARIO(checks_turned_off) {
    setenv("HALOLAB_SIM_UNCHECKED", "1", 1);
    MUST(launch(reverse, 1, THREADS));
    return launch(barrier_in_each_branch, 1, THREADS);
}

// => 1 cudaSuccess: error shared-race @own-lane @other-lane @launch
SCENARIO(a_warp_that_is_trusted_to_run_in_step) {
    return launch(lockstep_maximum, 1, 32);
}

// => 1 cudaSuccess: error shared-race @volatile-fill @volatile-use @launch
SCENARIO(volatile_between_warps) {
    return launch(volatile_for_a_barrier, 1, THREADS);
}

// => 1 cudaSuccess: error shared-race @message @delivery @launch
SCENARIO(a_volatile_flag_orders_nothing_alone) {
    return launch(flag_without_fence, 1, THREADS);
}

// => 1 cudaSuccess: error divergent-barrier @one-outer @other-outer @launch
SCENARIO(the_barrier_is_two_calls_deep) {
    return launch(call_through_inlined_code, 1, THREADS);
}

// => 1 cudaSuccess: error divergent-barrier @one-outer @other-outer @launch
SCENARIO(and_not_all_are_inlined) {
    return launch(call_through_a_call, 1, THREADS);
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
