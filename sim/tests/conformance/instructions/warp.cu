// Shuffles, votes, matches and __syncwarp, in whole, partial and diverged warps.
#include "../conformance.h"

// A kernel in which each lane, holding the random word v, stores one expression.
#define LANES(name, ...)                                                                           \
    __global__ void name(uint32_t *out, const uint32_t *in) {                                      \
        [[maybe_unused]] uint32_t lane = threadIdx.x % 32, v = in[threadIdx.x];                    \
        out[threadIdx.x] = (uint32_t)(__VA_ARGS__);                                                \
    }

// clang-format off
LANES(broadcast, __shfl_sync(FULL_WARP, lane, 5))
LANES(index_from_each_lane, __shfl_sync(FULL_WARP, lane, (int)v))
LANES(index_width_8, __shfl_sync(FULL_WARP, lane, lane + 3, 8))
LANES(up_3, __shfl_up_sync(FULL_WARP, lane, 3))
LANES(up_3_width_8, __shfl_up_sync(FULL_WARP, lane, 3, 8))
LANES(down_5, __shfl_down_sync(FULL_WARP, lane, 5))
LANES(down_5_width_16, __shfl_down_sync(FULL_WARP, lane, 5, 16))
LANES(down_33, __shfl_down_sync(FULL_WARP, lane, 33))
LANES(down_by_each_lane, __shfl_down_sync(FULL_WARP, lane, v % 8))
LANES(xor_5, __shfl_xor_sync(FULL_WARP, lane, 5))
LANES(xor_9_width_8, __shfl_xor_sync(FULL_WARP, lane, 9, 8))
LANES(shuffle_double, __shfl_xor_sync(FULL_WARP, v / 3.0, 1))
LANES(shuffle_64_bits, __shfl_up_sync(FULL_WARP, (uint64_t)v * v, 1) >> 20)
LANES(ballot, __ballot_sync(FULL_WARP, v & 1))
LANES(all, __all_sync(FULL_WARP, v != 0) + 2 * __all_sync(FULL_WARP, threadIdx.x != 9))
LANES(any, __any_sync(FULL_WARP, v == 0) + 2 * __any_sync(FULL_WARP, threadIdx.x == 9))
LANES(uniform, __uni_sync(FULL_WARP, v == 0) + 2 * __uni_sync(FULL_WARP, threadIdx.x < 9))
LANES(match_any, __match_any_sync(FULL_WARP, v % 5))
LANES(match_any_64_bits, __match_any_sync(FULL_WARP, (uint64_t)(v % 3) << 40))
LANES(active_mask, __activemask())
// clang-format on

#define SHUFFLE_WITH_PREDICATE(mode, result)                                                       \
    asm volatile("{.reg .pred p; .reg .b32 d; shfl.sync." mode ".b32 d|p, %1, %2, %3, -1;"         \
                 "selp.b32 %0, 0x100, 0, p; or.b32 %0, %0, d;}"                                    \
                 : "=r"(result)                                                                    \
                 : "r"(threadIdx.x), "r"(b), "r"(c))

// Any lane operand, clamp and segment mask. Bit 8 of a result says that the source was in range.
__global__ void raw_shuffles(uint32_t *out, const uint32_t *in) {
    uint32_t b = in[blockIdx.x] % 32, c = in[blockIdx.x + 32] & 0x1f1f;
    out += 4 * (32 * blockIdx.x + threadIdx.x);
    SHUFFLE_WITH_PREDICATE("up", out[0]);
    SHUFFLE_WITH_PREDICATE("down", out[1]);
    SHUFFLE_WITH_PREDICATE("bfly", out[2]);
    SHUFFLE_WITH_PREDICATE("idx", out[3]);
}

__global__ void shuffle_in_place(uint32_t *out, const uint32_t *) {
    uint32_t value = threadIdx.x;
    asm volatile("shfl.sync.up.b32 %0, %0, 1, 0, -1;" : "+r"(value));
    out[threadIdx.x] = value;
}

__global__ void match_all(uint32_t *out, const uint32_t *in) {
    int same;
    out += 4 * threadIdx.x;
    out[0] = __match_all_sync(FULL_WARP, in[0], &same);
    out[1] = same;
    out[2] = __match_all_sync(FULL_WARP, (uint64_t)(threadIdx.x == 7) << 32, &same);
    out[3] = same;
}

__global__ void within_branches(uint32_t *out, const uint32_t *in) {
    uint32_t t = threadIdx.x, odd = __ballot_sync(FULL_WARP, in[t] & 1);
    if (in[t] & 1)
        out[t] = __shfl_sync(odd, in[t], __ffs(odd) - 1) + __all_sync(odd, in[t] & 1);
    else
        out[t] = __ballot_sync(~odd, in[t] & 2) ^ __match_any_sync(~odd, in[t] & 12);
}

// One instruction serves four groups, each with its own mask.
__global__ void disjoint_masks(uint32_t *out, const uint32_t *in) {
    uint32_t t = threadIdx.x, mask = 0xffu << (t & 24);
    out[2 * t] = __ballot_sync(mask, in[t] & 1) & mask;
    out[2 * t + 1] = __any_sync(mask, t == 11) + 2 * __shfl_xor_sync(mask, t, 7);
}

// The lanes of one mask may meet at different instructions of the same kind.
__global__ void meet_across_branches(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t values[32];
    uint32_t t = threadIdx.x;
    if (t % 2) {
        values[t] = in[t];
        __syncwarp();
        out[t] = values[t - 1];
        out[t + 32] = __shfl_xor_sync(FULL_WARP, in[t + 64], 1);
    } else {
        values[t] = in[in[t] % 64] / (t + 1);
        __syncwarp();
        out[t] = values[t + 1] + 1;
        out[t + 64] = __shfl_xor_sync(FULL_WARP, t, 3);
    }
}

__global__ void after_uneven_loops(uint32_t *out, const uint32_t *in) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < in[threadIdx.x] % 9; i++)
        sum += in[i + threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(FULL_WARP, sum, distance);
    out[threadIdx.x] = sum;
}

__global__ void after_exits(uint32_t *out, const uint32_t *) {
    if (threadIdx.x % 3 == 1)
        return;
    __syncwarp();
    out[2 * threadIdx.x] = __ballot_sync(FULL_WARP, 1);
    out[2 * threadIdx.x + 1] = __all_sync(FULL_WARP, threadIdx.x % 3 != 1);
}

int main(void) {
    RUN(broadcast, 1, 64, 4);
    RUN(index_from_each_lane, 1, 64, 32);
    RUN(index_width_8, 1, 64, 32);
    RUN(up_3, 1, 64, 32);
    RUN(up_3_width_8, 1, 64, 32);
    RUN(down_5, 1, 64, 32);
    RUN(down_5_width_16, 1, 64, 32);
    RUN(down_33, 1, 64, 32);
    RUN(down_by_each_lane, 1, 64, 32);
    RUN(xor_5, 1, 64, 32);
    RUN(xor_9_width_8, 1, 64, 32);
    RUN(shuffle_double, 1, 64, 4);
    RUN(shuffle_64_bits, 1, 64, 4);
    RUN(raw_shuffles, 32, 32, 8);
    RUN(shuffle_in_place, 1, 32, 8);
    RUN(ballot, 1, 64, 2);
    RUN(all, 1, 64, 2);
    RUN(any, 1, 64, 2);
    RUN(uniform, 1, 64, 2);
    RUN(match_any, 1, 64, 8);
    RUN(match_any_64_bits, 1, 64, 8);
    RUN(match_all, 1, 32, 4);
    RUN(active_mask, 1, 20, 2);
    RUN(ballot, 1, 20, 2);
    RUN(within_branches, 1, 64, 8);
    RUN(disjoint_masks, 1, 32, 24);
    RUN(meet_across_branches, 1, 32, 4);
    RUN(after_uneven_loops, 1, 64, 2);
    RUN(after_exits, 1, 32, 6);
}
