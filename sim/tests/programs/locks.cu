// Locks that work by luck: in a kernel with no atomic, and on the host in two orders. See
// scenario.h.
#include "scenario.h"

#include <mutex>
#include <omp.h>
#include <thread>

enum { BLOCKS = 4, ROUNDS = 4 };

typedef enum { BY_STORE, BY_CHECKED_STORE, BY_ATOMIC, BY_TURNS } Taking;

__device__ int total, slots[BLOCKS];
__device__ unsigned arrivals;
__device__ volatile int word;

__global__ void add_under_lock(Taking taking) {
    int turn = taking == BY_TURNS ? (int)blockIdx.x : 0;
    if (threadIdx.x == 0) {
        do
            while (word != turn)
                continue;
        while (taking == BY_ATOMIC && atomicCAS((int *)&word, 0, -1) != 0);
        if (taking != BY_ATOMIC)
            word = -1 - (int)blockIdx.x;
        __threadfence();
        if (taking == BY_CHECKED_STORE && word != -1 - (int)blockIdx.x)
            __trap();
    }
    __syncthreads();
    if (threadIdx.x == 32)
        total++; // @add
    __syncthreads();
    __threadfence();
    if (threadIdx.x == 0)
        word = taking == BY_TURNS ? turn + 1 : 0;
}

__global__ void add_under_shared_lock(void) {
    __shared__ volatile int taken;
    __shared__ int sum;
    if (threadIdx.x == 0)
        taken = sum = 0;
    __syncthreads();
    if (threadIdx.x % 32 == 0) {
        while (taken)
            continue;
        taken = 1;
        __threadfence_block();
        sum++; // @shared-add
        __threadfence_block();
        taken = 0;
    }
    __syncthreads();
    slots[threadIdx.x % BLOCKS] = sum;
}

__global__ void add_by_petersons_lock(void) {
    __shared__ volatile int wants[2], turn;
    __shared__ int sum;
    int own = (int)threadIdx.x / 32;
    if (threadIdx.x == 0)
        wants[0] = wants[1] = turn = sum = 0;
    __syncthreads();
    if (threadIdx.x % 32 == 0) {
        wants[own] = 1;
        turn = 1 - own;
        __threadfence_block();
        while (wants[1 - own] && turn != own)
            continue;
        __threadfence_block();
        sum++;
        __threadfence_block();
        wants[own] = 0;
    }
    __syncthreads();
    total = sum;
}

// One thread may read the word, change it, and change it back. But the others have seen each value.
__global__ void meet_by_reversing_sense(void) {
    for (int round = 0; round < ROUNDS; round++) {
        if (round % BLOCKS == blockIdx.x)
            total++;
        int sense = word;
        __threadfence();
        if (atomicInc(&arrivals, BLOCKS - 1) == BLOCKS - 1) {
            __threadfence();
            word = !word;
        }
        while (word == sense)
            continue;
        __threadfence();
    }
}

// The barrier tells the reader that the word has been set.
__global__ void mark_as_busy(void) {
    if (threadIdx.x == 0) {
        while (word)
            continue;
        word = 1;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        total = 1;
        __threadfence();
        word = 0;
    } else if (threadIdx.x == 32) {
        while (word)
            continue;
        __threadfence();
        slots[0] = total;
    }
}

static cudaError_t add_with(Taking taking) {
    add_under_lock<<<BLOCKS, 64>>>(taking); // @launch
    return cudaDeviceSynchronize();
}

static std::mutex mutexes[2], gate;

static void take_both(int first) {
    std::lock_guard<std::mutex> one(mutexes[first]);
    std::lock_guard<std::mutex> other(mutexes[1 - first]); // @second
}

static cudaError_t in_two_threads(void (*work)(int)) {
    std::thread other(work, 1);
    work(0);
    other.join();
    return cudaDeviceSynchronize();
}

static cudaError_t lock_neighbours(bool lower_first) {
    omp_lock_t locks[BLOCKS];
    for (omp_lock_t &lock : locks)
        omp_init_lock(&lock);
#pragma omp parallel num_threads(BLOCKS)
    {
        int first = omp_get_thread_num(), second = (first + 1) % BLOCKS;
        if (lower_first && second < first)
            std::swap(first, second);
        omp_set_lock(&locks[first]);
        omp_set_lock(&locks[second]); // @neighbour
        omp_unset_lock(&locks[second]);
        omp_unset_lock(&locks[first]);
    }
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @add @add @launch
SCENARIO(a_wait_and_a_store_are_no_lock) {
    return add_with(BY_STORE);
}

// => 1 cudaSuccess: error shared-race @shared-add @shared-add @launch
SCENARIO(nor_in_shared_memory) {
    add_under_shared_lock<<<1, 64>>>(); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @add @add @launch
SCENARIO(nor_if_the_store_is_read_back) {
    return add_with(BY_CHECKED_STORE);
}

SCENARIO(petersons_is_one) {
    add_by_petersons_lock<<<1, 64>>>();
    return cudaDeviceSynchronize();
}

SCENARIO(a_wait_and_an_atomic_are) {
    return add_with(BY_ATOMIC);
}

SCENARIO(and_so_is_a_turn_that_is_passed_on) {
    return add_with(BY_TURNS);
}

SCENARIO(a_barrier_may_reverse_its_sense) {
    meet_by_reversing_sense<<<BLOCKS, 1>>>();
    return cudaDeviceSynchronize();
}

SCENARIO(a_word_may_say_that_a_thread_is_busy) {
    mark_as_busy<<<1, 64>>>();
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error deadlock @second @second
SCENARIO(mutexes_in_opposite_orders) {
    return in_two_threads(take_both);
}

SCENARIO(in_one_order) {
    return in_two_threads([](int) { take_both(0); });
}

SCENARIO(in_opposite_orders_under_a_third) {
    return in_two_threads([](int first) {
        std::lock_guard<std::mutex> outer(gate);
        take_both(first);
    });
}

SCENARIO(or_by_trying) {
    return in_two_threads(
        [](int first) { std::scoped_lock both(mutexes[first], mutexes[1 - first]); });
}

// => 1 cudaSuccess: error deadlock @neighbour @neighbour @neighbour @neighbour
SCENARIO(each_locks_its_own_and_then_its_neighbours) {
    return lock_neighbours(false);
}

SCENARIO(each_locks_the_lower_first) {
    return lock_neighbours(true);
}

// => 1 : error deadlock @forgotten
SCENARIO(a_thread_ends_with_the_lock) {
    std::thread([] { gate.lock(); }).join();
    gate.lock(); // @forgotten
    return cudaSuccess;
}

// => 1 : error deadlock @again
SCENARIO(a_thread_takes_its_own_lock) {
    gate.lock();
    gate.lock(); // @again
    return cudaSuccess;
}

SCENARIO(which_a_recursive_one_allows) {
    std::recursive_mutex mutex;
    std::lock_guard<std::recursive_mutex> once(mutex), again(mutex);
    return cudaSuccess;
}

// => 1 cudaSuccess: error deadlock @function @wait
SCENARIO(a_host_function_needs_the_lock_of_a_thread_that_waits_for_it) {
    cudaHostFn_t pass = [](void *) { std::lock_guard<std::mutex> held(gate); };
    MUST(cudaLaunchHostFunc(0, pass, NULL)); // @function
    std::lock_guard<std::mutex> held(gate);
    return cudaDeviceSynchronize(); // @wait
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
