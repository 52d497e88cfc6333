// Threads that contend: atomic functions, a spin lock within a warp, and a reduction finished by
// the last block. Every result is the same in any order of execution.
#include "../conformance.h"

typedef unsigned long long Wide;

static __device__ int thread_number(void) {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// Updates 16 words.
static __device__ void update(uint32_t *cells, uint32_t value) {
    atomicAdd(&cells[0], value);
    atomicSub((int *)&cells[1], value % 100);
    atomicMin((int *)&cells[2], (int)value);
    atomicMax(&cells[3], value);
    atomicOr(&cells[4], 1u << value % 29);
    atomicXor(&cells[5], value);
    atomicInc(&cells[6], 36);
    atomicDec(&cells[7], 36);
    atomicAdd((float *)&cells[8], value % 64 / 4.0f); // Small enough for every sum to be exact.
    atomicAdd_system(&cells[9], 1);
    atomicAdd((Wide *)&cells[10], (Wide)value << 8);
    atomicMin((long long *)&cells[12], (long long)(int)value * 1000);
    atomicAdd((double *)&cells[14], value / 2.0);
}

__global__ void contend_in_global(uint32_t *out, const uint32_t *in) {
    update(out, in[thread_number()]);
}

__global__ void contend_in_shared(uint32_t *out, const uint32_t *in) {
    __shared__ __align__(8) uint32_t cells[16];
    if (threadIdx.x < 16)
        cells[threadIdx.x] = 0;
    __syncthreads();
    update(cells, in[thread_number()]);
    __syncthreads();
    if (threadIdx.x < 16)
        out[16 * blockIdx.x + threadIdx.x] = cells[threadIdx.x];
}

__global__ void tickets_are_unique(uint32_t *out, const uint32_t *) {
    atomicAdd(&out[1 + atomicAdd(&out[0], 1)], 1);
}

// Every value but the last is handed to exactly one thread.
__global__ void exchange_loses_nothing(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t cell;
    if (threadIdx.x == 0)
        cell = 0;
    __syncthreads();
    atomicAdd_block(&out[0], atomicExch(&cell, in[threadIdx.x]));
    __syncthreads();
    if (threadIdx.x == 0)
        out[0] += cell;
}

__global__ void multiply_by_compare_and_swap(uint32_t *out, const uint32_t *in) {
    uint32_t seen = 0, expected, factor = in[thread_number()] | 1;
    do {
        expected = seen;
        seen = atomicCAS(out, expected, (expected + 1) * factor - 1);
    } while (seen != expected);
}

__global__ void histogram(uint32_t *out, const uint32_t *in) {
    for (int i = thread_number(); i < WORDS; i += gridDim.x * blockDim.x)
        atomicAdd(&out[in[i] % 13], 1);
}

// The lanes that wait must let the lane that holds the lock run on.
__global__ void spin_lock(uint32_t *out, const uint32_t *in) {
    volatile uint32_t *sum = &out[1];
    while (atomicCAS(&out[0], 0, 1) != 0) {
    }
    __threadfence();
    *sum = *sum + in[thread_number()];
    __threadfence();
    atomicExch(&out[0], 0);
}

// Threads take turns from the last to the first, so each waits for a later lane or warp.
__global__ void take_turns(uint32_t *out, const uint32_t *in) {
    volatile uint32_t *value = &out[1];
    while (atomicAdd(&out[0], 0) != blockDim.x - 1 - threadIdx.x)
        __nanosleep(20);
    __threadfence_block();
    *value = *value * 31 + in[threadIdx.x];
    __threadfence_block();
    atomicAdd(&out[0], 1);
}

__global__ void last_block_reduces(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t block_sum;
    __shared__ bool is_last;
    volatile uint32_t *partial_sums = out + 2;
    if (threadIdx.x == 0)
        block_sum = 0;
    __syncthreads();
    atomicAdd(&block_sum, in[thread_number()]);
    __syncthreads();
    if (threadIdx.x == 0) {
        partial_sums[blockIdx.x] = block_sum;
        __threadfence_system();
        is_last = atomicInc(&out[1], gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x)
        atomicAdd(&out[0], partial_sums[threadIdx.x]);
}

int main(void) {
    RUN(contend_in_global, 5, 100, 16);
    RUN(contend_in_shared, 3, 100, 16);
    RUN(tickets_are_unique, 7, 90, 4);
    RUN(exchange_loses_nothing, 1, 100, 1);
    RUN(multiply_by_compare_and_swap, 2, 64, 1);
    RUN(histogram, 4, 96, 13);
    RUN(spin_lock, 2, 48, 2);
    RUN(take_turns, 1, 48, 2);
    RUN(last_block_reduces, 20, 96, 4);
}
