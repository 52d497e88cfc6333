// Plain loads after a wait that does not empty the SM's cache. With the first scenarios' accesses,
// an H200 gave the old value in each of 1,000 runs where there is a finding, and in none elsewhere.
#include "scenario.h"

enum Step { NOTHING, FENCE_BEFORE, FENCE_AFTER, BLOCK_FENCE_AFTER, OWN_STORE, VOLATILE_DATA };

struct Mailbox {
    alignas(128) int cells[16];
    alignas(128) int asked, answered, got;
};

static __device__ void wait_for(int *flag, bool by_atomic) {
    while (!(by_atomic ? atomicAdd(flag, 0) : *(volatile int *)flag))
        continue;
}

static __device__ void answer(Mailbox *box, int place) {
    wait_for(&box->asked, false);
    box->cells[place] = 1;
    __threadfence_system();
    *(volatile int *)&box->answered = 1;
}

static __device__ void ask(Mailbox *box, int place, Step step, bool by_atomic) {
    int first = box->cells[0]; // @fill
    if (step == FENCE_BEFORE)
        __threadfence();
    if (step == OWN_STORE)
        box->cells[2] = first;
    *(volatile int *)&box->asked = 1 + first;
    wait_for(&box->answered, by_atomic);
    if (step == FENCE_AFTER)
        __threadfence();
    if (step == BLOCK_FENCE_AFTER)
        __threadfence_block();
    if (step == VOLATILE_DATA)
        box->got = *(volatile int *)&box->cells[place];
    else
        box->got = box->cells[place] + box->cells[2]; // @use
}

__global__ void converse(Mailbox *box, int place, Step step, bool by_atomic, unsigned first_block) {
    if (first_block + blockIdx.x == 0)
        answer(box, place);
    else
        ask(box, place, step, by_atomic);
}

// The producer is far ahead, so no value changes under the consumer on this run.
__global__ void consume_in_turn(Mailbox *box, int *ready, bool fences) {
    for (int i = 0; i < 4; i++) {
        if (blockIdx.x == 0) {
            box->cells[i] = 1;
            __threadfence();
            *(volatile int *)&ready[i] = 1;
            continue;
        }
        wait_for(&ready[i], false);
        if (fences)
            __threadfence();
        box->got += box->cells[i]; // @take
    }
}

template <typename T> static T *zeros(size_t count = 1) {
    T *memory = nullptr;
    cudaMalloc(&memory, count * sizeof(T)); // @zeros
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

static cudaError_t converse_in_one_kernel(int place, Step step, bool by_atomic = false) {
    converse<<<2, 1>>>(zeros<Mailbox>(), place, step, by_atomic, 0); // @converse
    return cudaDeviceSynchronize();
}

static cudaError_t converse_between_kernels(Step step) {
    Mailbox *box = zeros<Mailbox>();
    for (unsigned block = 0; block < 2; block++) {
        cudaStream_t stream;
        MUST(cudaStreamCreate(&stream));
        converse<<<1, 1, 0, stream>>>(box, 1, step, false, block); // @apart
    }
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error kernel-race @use @fill @converse @zeros
SCENARIO(a_neighbours_load_brings_the_old_value) {
    return converse_in_one_kernel(7, NOTHING);
}

// => 1 cudaSuccess: error kernel-race @use @fill @converse @zeros
SCENARIO(an_atomic_wait_is_no_better) {
    return converse_in_one_kernel(1, NOTHING, true);
}

// => 1 cudaSuccess: error kernel-race @use @fill @converse @zeros
SCENARIO(nor_is_a_fence_of_the_block) {
    return converse_in_one_kernel(1, BLOCK_FENCE_AFTER);
}

// => 1 cudaSuccess: error kernel-race @use @fill @converse @zeros
SCENARIO(nor_a_store_of_its_own) {
    return converse_in_one_kernel(1, OWN_STORE);
}

SCENARIO(the_next_sector_is_fresh) {
    return converse_in_one_kernel(8, OWN_STORE);
}

SCENARIO(a_fence_empties_the_cache) {
    MUST(converse_in_one_kernel(1, FENCE_BEFORE));
    return converse_in_one_kernel(1, FENCE_AFTER);
}

SCENARIO(a_volatile_load_goes_round_the_cache) {
    return converse_in_one_kernel(1, VOLATILE_DATA);
}

// => 1 cudaSuccess: error kernel-race @use @fill @apart @zeros
SCENARIO(the_writer_may_be_another_kernel) {
    return converse_between_kernels(NOTHING);
}

SCENARIO(another_kernels_write_is_seen_after_a_fence) {
    return converse_between_kernels(FENCE_AFTER);
}

// => 1 cudaSuccess: error kernel-race @take @take @launch @zeros
SCENARIO(a_write_that_may_come_later_counts) {
    consume_in_turn<<<2, 1>>>(zeros<Mailbox>(), zeros<int>(4), false); // @launch
    return cudaDeviceSynchronize();
}

SCENARIO(a_consumer_that_fences) {
    consume_in_turn<<<2, 1>>>(zeros<Mailbox>(), zeros<int>(4), true);
    return cudaDeviceSynchronize();
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
