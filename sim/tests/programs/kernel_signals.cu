// Kernels whose threads order each other by fences, atomics, locks and groups.
#include "kernel_sums.h"

#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>

namespace cg = cooperative_groups;

enum { MANY_BLOCKS = 30000 };

__device__ unsigned tickets;
__device__ int lock, partial_sums[MANY_BLOCKS], stage[CELLS];

__global__ void announce(volatile int *flag) {
    if (blockIdx.x == 0) {
        stage[0]++; // @announced
        __threadfence();
        *flag = 1;
    } else {
        while (*flag == 0)
            continue;
        __threadfence();
        stage[1] = stage[0]; // @heard
    }
}

static cudaError_t announce_with(int clearings, int launches) {
    int *flag;
    MUST(cudaMalloc(&flag, sizeof *flag));
    for (int i = 0; i < launches; i++) {
        if (i < clearings)
            MUST(cudaMemset(flag, 0, sizeof *flag));
        announce<<<2, 1>>>(flag); // @announce
    }
    return cudaFree(flag);
}

// As in NVIDIA's threadFenceReduction.
__global__ void last_block_sums(const int *in, int *out) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        partial_sums[blockIdx.x] = in[blockIdx.x % CELLS];
        __threadfence();
        is_last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; is_last && i < gridDim.x; i += blockDim.x)
        out[threadIdx.x] += partial_sums[i];
    if (is_last && threadIdx.x == 0)
        tickets = 0;
}

// Those that write are not those that signal.
__global__ void fence_then_barrier(const int *in, int *out) {
    if (threadIdx.x >= 32) {
        stage[grid_thread()] = in[grid_thread()];
        __threadfence();
    }
    __syncthreads();
    if (__syncthreads_or(threadIdx.x == 0 && atomicAdd(&tickets, 1) == gridDim.x - 1))
        for (unsigned i = threadIdx.x; i < CELLS; i += blockDim.x)
            out[i] = stage[i];
}

__global__ void add_under_lock(const int *in, int *out) {
    while (atomicCAS(&lock, 0, 1) != 0)
        continue;
    __threadfence();
    *out += in[grid_thread()];
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void add_under_shared_lock(const int *in, int *out) {
    __shared__ int block_lock;
    block_lock = 0;
    __syncthreads();
    cuda::atomic_ref<int, cuda::thread_scope_block> held(block_lock);
    while (held.exchange(1, cuda::memory_order_acquire))
        continue;
    out[blockIdx.x] += in[grid_thread()];
    held.store(0, cuda::memory_order_release);
}

// Each block waits for the next, which starts later.
__global__ void pass_down_by_flags(const int *in, int *out) {
    volatile int *ready = stage;
    unsigned next = blockIdx.x + 1;
    while (next < gridDim.x && !ready[next])
        continue;
    out[blockIdx.x] = out[next] + in[blockIdx.x];
    __threadfence();
    ready[blockIdx.x] = 1;
}

// Warp 1 fills a slot and warp 0 empties it, turn after turn, with one flag for both ways.
__global__ void hand_over_in_shared(const int *in, int *out) {
    __shared__ volatile int full, slot;
    if (threadIdx.x == 0)
        full = 0;
    __syncthreads();
    for (int turn = 0; turn < 5 * in[0] && threadIdx.x % 32 == 0; turn++) {
        bool takes = threadIdx.x == 0;
        while (full != takes)
            continue;
        __threadfence_block();
        if (takes)
            out[turn] = slot;
        else
            slot = turn + 1;
        __threadfence_block();
        full = !takes;
    }
}

__device__ __noinline__ int peek(const volatile int *flag) {
    return *flag;
}

// Each warp waits for the next, in a way of its own. The last flag is its own message.
__global__ void wait_in_shared(const int *in, int *out) {
    __shared__ volatile int flags[THREADS / 32];
    unsigned warp = threadIdx.x / 32;
    if (threadIdx.x % 32 == 0)
        flags[warp] = 0;
    __syncthreads();
    int got = 0;
    for (int tries = 0; warp == 0 && tries < 1 << 20 && !got; tries++)
        got = flags[1];
    while (warp == 1 && !(got = peek(&flags[2])))
        __nanosleep(20);
    if (warp == 2 && flags[3] == 0) {
        while (__any_sync(~0U, flags[3] == 0))
            continue;
    }
    if (threadIdx.x % 32 == 0)
        out[warp] = flags[warp] = got + in[0];
}

// All give up once one has found it, and the lock is given back by a volatile store.
__global__ void search_until_found(const int *in, int *out) {
    __shared__ volatile int found;
    __shared__ int lock;
    if (threadIdx.x == 0)
        found = lock = 0;
    __syncthreads();
    for (int i = (int)threadIdx.x; i < CELLS && !found; i += THREADS) {
        out[i] = 0;
        if (in[i] * i == 5 * THREADS + 40)
            found = 1;
    }
    __syncthreads();
    if (threadIdx.x % 32 != 0)
        return;
    while (atomicCAS(&lock, 0, 1))
        continue;
    *out += found;
    __threadfence_block();
    *(volatile int *)&lock = 0;
}

__global__ void rotate_in_place(const int *in, int *out) {
    cg::grid_group grid = cg::this_grid();
    for (int turn = 0; turn < 3; turn++) {
        int sum = out[(grid_thread() + 1000) % CELLS] + in[grid_thread()];
        grid.sync();
        out[grid_thread()] = sum;
        grid.sync();
    }
}

__global__ void swap_within_tiles(const int *in, int *out) {
    __shared__ int values[THREADS];
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(cg::this_thread_block());
    values[threadIdx.x] = in[grid_thread()];
    tile.sync();
    out[grid_thread()] = values[threadIdx.x ^ 7];
}

__global__ void swap_at_barrier_object(const int *in, int *out) {
    typedef cuda::barrier<cuda::thread_scope_block> Barrier;
    __shared__ uint64_t storage[sizeof(Barrier) / sizeof(uint64_t) + 1];
    __shared__ int values[THREADS];
    Barrier *barrier = (Barrier *)storage;
    if (threadIdx.x == 0)
        init(barrier, THREADS);
    __syncthreads();
    for (int turn = 0; turn < 2; turn++) {
        values[threadIdx.x] = in[grid_thread()] + turn;
        barrier->arrive_and_wait();
        out[grid_thread()] += values[THREADS - 1 - threadIdx.x];
        barrier->arrive_and_wait();
    }
}

__device__ int ready, handed[32];

enum Meeting { AFTER_FENCE = 1, AFTER_WAIT = 2, BOTH = 3 };

// One lane sets the flag for its warp, and one lane of another warp waits for it.
__global__ void hand_over_by_one_lane(Meeting meetings) {
    unsigned lane = threadIdx.x;
    if (blockIdx.x == 0) {
        handed[lane] = 1; // @give
        __threadfence();
        if (meetings & AFTER_FENCE)
            __syncwarp();
        if (lane == 0)
            atomicExch(&ready, 1);
        return;
    }
    while (lane == 0 && atomicAdd(&ready, 0) == 0)
        continue;
    if (meetings & AFTER_WAIT)
        __syncwarp();
    stage[lane] = handed[lane]; // @take
}

enum Use { READ, POLL, STORE };

// All blocks use a word, and the last overwrites it once all but the first have said so.
__global__ void overwrite_after_most(Use use) {
    if (blockIdx.x == gridDim.x - 1) {
        while (atomicAdd(&tickets, 0) < gridDim.x - 2)
            continue;
        handed[0] = 1; // @overwrite
        return;
    }
    if (use == READ)
        stage[blockIdx.x] = handed[0]; // @read
    if (use == POLL)
        stage[blockIdx.x] = *(volatile int *)handed; // @poll
    if (use == STORE)
        handed[0] = 2; // @store
    __threadfence();
    if (blockIdx.x > 0)
        atomicAdd(&tickets, 1);
}

// Each lane waits for a block of its own, and then takes the cell of the lane `skip` further on.
__global__ void wait_by_lanes(unsigned skip) {
    if (blockIdx.x < 32 && threadIdx.x == 0) {
        handed[blockIdx.x] = 1; // @each_gives
        __threadfence();
        atomicExch(&partial_sums[blockIdx.x], 1);
    }
    if (blockIdx.x < 32)
        return;
    while (*(volatile int *)&partial_sums[threadIdx.x] == 0)
        continue;
    stage[threadIdx.x] = handed[(threadIdx.x + skip) % 32]; // @each_takes
}

// The first lane may return before the others meet.
__global__ void meet_without_first_lane(unsigned mask) {
    handed[threadIdx.x] = 1; // @early
    if (threadIdx.x == 0)
        return;
    __syncwarp(mask);
    stage[threadIdx.x] = handed[0]; // @late
}

// As a search does to say that it is not over.
__global__ void all_store_and_all_read(const int *in, int *out) {
    for (int round = 0; round < 3; round++) {
        handed[round] = in[0];
        cg::this_grid().sync();
        out[grid_thread()] += handed[round];
    }
}

// The second barrier of each round is missing. A waiter that looked late would see the arrivals of
// the next round, and so seem to follow that round's stores.
template <typename Group> __device__ void reverse_in_rounds(Group group) {
    for (int round = 0; round < 3; round++) {
        stage[group.thread_rank()] = round; // @next_round
        group.sync();                       // @barrier
        partial_sums[group.thread_rank()] +=
            stage[group.size() - 1 - group.thread_rank()]; // @this_round
    }
}

__global__ void reverse_in_grid(void) {
    reverse_in_rounds(cg::this_grid());
}

__global__ void reverse_in_tile(void) {
    __shared__ cg::block_tile_memory<THREADS> scratch;
    reverse_in_rounds(cg::tiled_partition<THREADS>(cg::this_thread_block(scratch)));
}

// Each block moves its cells to the front, once the one before has said that all so far have been
// read.
__global__ void compact_in_place(bool has_barrier) {
    volatile int *status = partial_sums;
    int value = stage[grid_thread()]; // @compacted
    if (has_barrier)
        __syncthreads();
    if (threadIdx.x == 0) {
        while (blockIdx.x > 0 && status[blockIdx.x - 1] == 0)
            continue;
        status[blockIdx.x] = 1;
    }
    __syncthreads();
    if (threadIdx.x == 1)
        stage[blockIdx.x * blockDim.x / 8 + 1] = value + 1; // @moved
}

__global__ void reduce_in_volatile_global(bool meets) {
    volatile int *sums = stage;
    for (unsigned half = 16; half > 0; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half] + 1; // @halve
        if (meets)
            __syncwarp();
    }
}

// As in the programming guide, where the reader has no fence.
__global__ void last_block_sums_volatile(bool fences) {
    __shared__ bool is_last;
    __shared__ int gathered[32];
    volatile int *sums = partial_sums;
    if (threadIdx.x == 0) {
        sums[blockIdx.x] = 1; // @partial
        if (fences)
            __threadfence();
        is_last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (!is_last)
        return;
    gathered[threadIdx.x] = sums[threadIdx.x]; // @gather
    __syncthreads();
    handed[threadIdx.x] = gathered[31 - threadIdx.x];
}

// Labels spread by their least, parents are followed, and a block stops once another has said so.
__global__ void use_volatile_hints(void) {
    __shared__ int stops;
    volatile int *labels = stage, *parents = partial_sums, *stop = &ready;
    unsigned own = grid_thread();
    labels[own] = min(-(int)own, labels[own ^ 33]);
    parents[own] = (int)own / 2;
    atomicAdd(&handed[parents[own ^ 33] % 32], 1);
    if (threadIdx.x == 0)
        stops = *stop;
    __syncthreads();
    if (!stops && threadIdx.x == 0)
        *stop = (int)blockIdx.x + 1;
}

enum Wait { RELAXED, RELAXED_AND_FENCE, RELAXED_AND_VOLATILE_DATA, ACQUIRING };

__global__ void hand_over_by_atomic_ref(Wait wait, unsigned giver) {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(ready);
    if (blockIdx.x == giver) {
        handed[0] = 1; // @released
        flag.store(1, cuda::memory_order_release);
        return;
    }
    while (!flag.load(wait == ACQUIRING ? cuda::memory_order_acquire : cuda::memory_order_relaxed))
        continue;
    if (wait == RELAXED_AND_FENCE)
        cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
    if (wait == RELAXED_AND_VOLATILE_DATA)
        stage[0] = *(volatile int *)handed;
    else
        stage[0] = handed[0]; // @unacquired
}

static cudaError_t hand_over(Wait wait, bool between_kernels) {
    cudaStream_t streams[2];
    for (int i = 0; i < 2; i++)
        MUST(cudaStreamCreate(&streams[i]));
    hand_over_by_atomic_ref<<<2 - between_kernels, 1, 0, streams[0]>>>(wait, 1); // @taker
    if (between_kernels)
        hand_over_by_atomic_ref<<<1, 1, 0, streams[1]>>>(wait, 0); // @giver
    MUST(cudaDeviceSynchronize());
    int zero = 0;
    MUST(cudaMemcpyToSymbol(ready, &zero, sizeof zero));
    return cudaDeviceSynchronize();
}

// The thread with this ticket takes itself for the last.
__global__ void last_lane_sums(unsigned ticket) {
    handed[threadIdx.x] = 1; // @ticketed
    __threadfence();
    if (atomicAdd(&tickets, 1) != ticket)
        return;
    for (int lane = 0; lane < 32; lane++)
        ready += handed[lane]; // @too_soon
}

// Counting itself done tells a thread nothing of the others.
__global__ void count_and_go_on(void) {
    handed[blockIdx.x] = 1; // @counted
    __threadfence();
    atomicAdd(&tickets, 1);
    stage[blockIdx.x] = handed[0]; // @gone_on
}

template <bool by_atomic> __global__ void append(void) {
    volatile int *count = partial_sums;
    int place = by_atomic ? atomicAdd(partial_sums, 1) : *count; // @old_count
    if (!by_atomic)
        *count = place + 1; // @new_count
    stage[place] = 1;
}

SCENARIO(volatile_data_in_order_and_hints_in_none) {
    reduce_in_volatile_global<<<1, 32>>>(true);
    last_block_sums_volatile<<<32, 32>>>(true);
    use_volatile_hints<<<4, 32>>>();
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @halve @halve @launch
SCENARIO(volatile_does_not_keep_a_warp_in_step) {
    reduce_in_volatile_global<<<1, 32>>>(false); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @partial @gather @launch
SCENARIO(volatile_is_no_fence) {
    last_block_sums_volatile<<<32, 32>>>(false); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(ways_to_acquire) {
    for (int wait = RELAXED_AND_FENCE; wait <= ACQUIRING; wait++) {
        MUST(hand_over((Wait)wait, false));
        MUST(hand_over((Wait)wait, true));
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error kernel-race @released @unacquired @taker
SCENARIO(a_relaxed_load_does_not_acquire) {
    return hand_over(RELAXED, false);
}

// => 1 cudaSuccess: error race @taker @unacquired @giver @released @taker
SCENARIO(nor_from_another_kernel) {
    return hand_over(RELAXED, true);
}

SCENARIO(the_last_lane_follows_the_others) {
    last_lane_sums<<<1, 32>>>(31);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @ticketed @too_soon @launch
SCENARIO(the_last_lane_but_one_does_not) {
    last_lane_sums<<<1, 32>>>(30); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @counted @gone_on @launch
SCENARIO(an_atomic_whose_result_is_unused_acquires_nothing) {
    count_and_go_on<<<2, 1>>>(); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(lanes_meet_on_both_sides_of_a_flag) {
    hand_over_by_one_lane<<<2, 32>>>(BOTH);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @give @take @launch
SCENARIO(a_lane_releases_only_its_own_stores) {
    hand_over_by_one_lane<<<2, 32>>>(AFTER_WAIT); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @give @take @launch
SCENARIO(a_lane_acquires_only_for_itself) {
    hand_over_by_one_lane<<<2, 32>>>(AFTER_FENCE); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @overwrite @read @launch
SCENARIO(the_first_of_many_readers_is_remembered) {
    overwrite_after_most<<<100, 1>>>(READ); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @overwrite @poll @launch
SCENARIO(the_first_of_many_pollers_is_remembered) {
    overwrite_after_most<<<300, 1>>>(POLL); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @store @overwrite @launch
SCENARIO(the_first_of_many_equal_stores_is_remembered) {
    overwrite_after_most<<<300, 1>>>(STORE); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(equal_stores_before_a_grid_barrier) {
    return sums_to(3L * CELLS, all_store_and_all_read, BLOCKS, THREADS, true);
}

SCENARIO(each_lane_may_have_a_flag_of_its_own) {
    wait_by_lanes<<<33, 32>>>(0);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @each_gives @each_takes @launch
SCENARIO(a_lane_gets_nothing_from_another_lanes_flag) {
    wait_by_lanes<<<33, 32>>>(1); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(a_mask_may_name_a_lane_that_has_returned) {
    meet_without_first_lane<<<1, 32>>>(~0U);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @early @late @launch
SCENARIO(a_lane_that_no_mask_names_is_not_met) {
    meet_without_first_lane<<<1, 32>>>(~1U); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(last_block) {
    return sums_to(MANY_BLOCKS, last_block_sums, MANY_BLOCKS, 64);
}

SCENARIO(one_thread_signals_for_its_block) {
    return sums_to(BLOCKS * (THREADS - 32L), fence_then_barrier);
}

SCENARIO(spin_locks) {
    MUST(sums_to(4L * THREADS, add_under_lock, 4));
    return sums_to(4L * THREADS, add_under_shared_lock, 4);
}

SCENARIO(volatile_flags) {
    return sums_to(BLOCKS * (BLOCKS + 1L) / 2, pass_down_by_flags, BLOCKS, 1);
}

SCENARIO(volatile_flags_in_shared_memory) {
    MUST(sums_to(15, hand_over_in_shared, 1, 64));
    MUST(sums_to(3 + 2 + 1 + 1, wait_in_shared, 1));
    return sums_to(THREADS / 32, search_until_found, 1);
}

SCENARIO(grid_barrier) {
    return sums_to(3L * CELLS, rotate_in_place, BLOCKS, THREADS, true);
}

SCENARIO(tile_barrier) {
    return sums_to(CELLS, swap_within_tiles);
}

SCENARIO(barrier_object) {
    return sums_to(3L * 2 * THREADS, swap_at_barrier_object, 2);
}

// => 1 cudaSuccess: error kernel-race @next_round @this_round @launch
SCENARIO(one_grid_barrier_in_a_round_is_too_few) {
    MUST(cudaLaunchCooperativeKernel((void *)reverse_in_grid, 4, 64, NULL)); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @next_round @this_round @launch
SCENARIO(so_is_one_barrier_of_a_wide_tile) {
    reverse_in_tile<<<1, THREADS>>>(); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorLaunchFailure: error trap @barrier @launch
SCENARIO(a_grid_barrier_needs_a_cooperative_launch) {
    reverse_in_grid<<<2, 32>>>(); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(a_store_after_a_barrier_says_that_loads_are_over) {
    compact_in_place<<<4, 64>>>(true);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @moved @compacted @launch
SCENARIO(but_not_without_the_barrier) {
    compact_in_place<<<4, 64>>>(false); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @new_count @old_count @launch
SCENARIO(volatile_makes_no_counter_atomic) {
    append<true><<<1, 64>>>();
    append<false><<<1, 64>>>(); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(a_flag_is_cleared_for_each_launch) {
    return announce_with(2, 2);
}

// => 1 cudaSuccess: error kernel-race @announced @heard @announce
SCENARIO(or_only_for_the_first) {
    return announce_with(1, 2);
}

// => 1 cudaSuccess: error kernel-race @announced @heard @announce
SCENARIO(or_never) {
    return announce_with(0, 1);
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
