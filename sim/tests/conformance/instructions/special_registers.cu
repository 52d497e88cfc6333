// Thread, block and lane numbers, and what can be said of the clocks and the other special
// registers on any run.
#include "../conformance.h"

#define READ(name, result) asm volatile("mov.u32 %0, %%" name ";" : "=r"(result))

static __device__ uint32_t packed(uint3 v) {
    return v.z << 16 | v.y << 8 | v.x;
}

// Warps are cut from the block with x fastest, which the lane numbers show.
__global__ void coordinates(uint32_t *out, const uint32_t *) {
    uint32_t block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    uint32_t thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out += 5 * (block * blockDim.x * blockDim.y * blockDim.z + thread);
    out[0] = packed(threadIdx);
    out[1] = packed(blockIdx);
    out[2] = packed(blockDim);
    out[3] = packed(gridDim);
    READ("laneid", out[4]);
}

__global__ void lane_masks(uint32_t *out, const uint32_t *) {
    out += 6 * threadIdx.x;
    READ("lanemask_eq", out[0]);
    READ("lanemask_lt", out[1]);
    READ("lanemask_le", out[2]);
    READ("lanemask_gt", out[3]);
    READ("lanemask_ge", out[4]);
    out[5] = warpSize;
}

__global__ void placement_is_in_range(uint32_t *out, const uint32_t *) {
    uint32_t multiprocessor, multiprocessors, warp, warps;
    READ("smid", multiprocessor);
    READ("nsmid", multiprocessors);
    READ("warpid", warp);
    READ("nwarpid", warps);
    atomicAdd(&out[0], multiprocessor < multiprocessors);
    atomicAdd(&out[1], warp < warps);
}

static __device__ uint64_t nanoseconds(void) {
    uint64_t time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

// Each loop ends only if its clock advances.
__global__ void clocks_advance(uint32_t *out, const uint32_t *) {
    long long cycles = clock64();
    while (clock64() - cycles < 2000) {
    }
    out[0] = 1;
    uint32_t start, now;
    READ("clock", start);
    // NOLINTNEXTLINE(bugprone-infinite-loop): the clock moves
    do
        READ("clock", now);
    while (now - start < 2000);
    out[1] = 1;
    uint64_t time = nanoseconds();
    while (nanoseconds() - time < 2000)
        __nanosleep(500);
    out[2] = 1;
}

__global__ void dynamic_shared_size(uint32_t *out) {
    READ("dynamic_smem_size", out[0]);
}

int main(void) {
    RUN(coordinates, dim3(2, 3, 2), dim3(5, 3, 4), 10);
    RUN(coordinates, dim3(1, 1, 3), dim3(1, 2, 33), 10);
    RUN(lane_masks, 1, 40, 18);
    RUN(placement_is_in_range, 200, 64, 2);
    RUN(clocks_advance, 1, 1, 3);

    uint32_t *out = output_words();
    dynamic_shared_size<<<1, 1, 1280>>>(out);
    show_words("dynamic_shared_size", out, 1);
}
