// Block barriers: plain, reducing, named and split, and with threads that have already exited.
#include "../conformance.h"

__global__ void prefix_sums(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t sums[1024];
    uint32_t t = threadIdx.x, first = blockIdx.x * blockDim.x;
    sums[t] = in[first + t] % 100;
    for (uint32_t step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        uint32_t earlier = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += earlier;
    }
    out[first + t] = sums[t];
}

__global__ void reductions(uint32_t *out, const uint32_t *in) {
    uint32_t t = threadIdx.x;
    out += 7 * t;
    out[0] = __syncthreads_count(in[t] & 1);
    out[1] = __syncthreads_count(1);
    out[2] = __syncthreads_and(t < blockDim.x) != 0;
    out[3] = __syncthreads_and(t != 70) != 0;
    out[4] = __syncthreads_or(t == 99) != 0;
    out[5] = __syncthreads_or(t > 1000) != 0;
    asm volatile("{.reg .pred p; setp.lt.u32 p, %1, 10; barrier.red.popc.u32 %0, 3, !p;}"
                 : "=r"(out[6])
                 : "r"(t));
}

__global__ void loop_until_all_agree(uint32_t *out, const uint32_t *in) {
    uint32_t value = in[threadIdx.x] >> 12, rounds = 0;
    for (; __syncthreads_or(value != 0); rounds++)
        value /= 3;
    out[threadIdx.x] = rounds;
}

// Whole warps and single lanes leave; the barrier waits only for the rest.
__global__ void after_early_exits(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t values[128];
    uint32_t t = threadIdx.x;
    if (t >= 80 || t % 4 == 3)
        return;
    values[t] = in[t];
    __syncthreads();
    out[2 * t] = values[(t + 40) % 80];
    out[2 * t + 1] = __syncthreads_count(1);
}

// Each pair of warps has a barrier of its own, and passes it a different number of times.
__global__ void named_barriers(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t values[192];
    uint32_t t = threadIdx.x, barrier = 1 + t / 64, value = in[t];
    for (uint32_t round = 0; round < barrier; round++) {
        values[t] = value;
        asm volatile("bar.sync %0, 64;" : : "r"(barrier) : "memory");
        value = 3 * value + values[t ^ 33];
        asm volatile("bar.sync %0, 64;" : : "r"(barrier) : "memory");
    }
    out[t] = value;
}

// The second warp produces and the first consumes. Each signals without waiting.
__global__ void arrive_and_wait(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t mailbox[32];
    uint32_t lane = threadIdx.x % 32;
    for (int round = 0; round < 4; round++) {
        if (threadIdx.x >= 32) {
            mailbox[lane] = in[32 * round + lane];
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" : : : "memory");
        } else {
            asm volatile("bar.sync 1, 64;" : : : "memory");
            out[32 * round + lane] = mailbox[31 - lane];
            asm volatile("bar.arrive 2, 64;" : : : "memory");
        }
    }
}

// Unlike bar.sync, barrier.sync lets the lanes of a warp arrive at different instructions.
__global__ void arrive_by_two_paths(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t values[64];
    uint32_t t = threadIdx.x;
    if (in[t] & 1) {
        values[t] = in[t + 64];
        asm volatile("barrier.sync 0; // odd" : : : "memory");
        out[t] = values[63 - t];
    } else {
        values[t] = t;
        asm volatile("barrier.sync 0; // even" : : : "memory");
        out[t] = values[t ^ 1] + 1;
    }
}

int main(void) {
    RUN(prefix_sums, 3, 100, 6);
    RUN(prefix_sums, 2, 1024, 6);
    RUN(reductions, 1, 100, 7);
    RUN(loop_until_all_agree, 1, 100, 2);
    RUN(after_early_exits, 1, 128, 8);
    RUN(named_barriers, 1, 192, 4);
    RUN(arrive_and_wait, 1, 64, 4);
    RUN(arrive_by_two_paths, 1, 64, 8);
}
