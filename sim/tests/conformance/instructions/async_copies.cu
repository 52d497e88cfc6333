// Asynchronous copies to shared memory, and the barriers in shared memory that wait for them.
// nvcc: -arch=compute_80
#include "../conformance.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
typedef cuda::barrier<cuda::thread_scope_block> Barrier;
typedef cuda::pipeline_shared_state<cuda::thread_scope_block, 2> PipelineState;

enum { THREADS = 128 };

// A __shared__ variable cannot have a constructor.
template <typename T> static __device__ T &shared_object(void) {
    __shared__ uint64_t storage[sizeof(T) / sizeof(uint64_t) + 1];
    return *(T *)storage;
}

__global__ void primitives(uint32_t *out, const uint32_t *in) {
    __shared__ __align__(16) uint32_t tile[8 * THREADS];
    uint32_t t = threadIdx.x, *mine = tile + 8 * t;
    __pipeline_memcpy_async(mine, in + 4 * t, 16, 6);
    __pipeline_memcpy_async(mine + 4, in + 2 * t, 8);
    __pipeline_memcpy_async(mine + 6, in + t, 4);
    asm volatile(
        "{ .reg .pred p; setp.eq.u32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, p; }"
        :
        : "r"((uint32_t)__cvta_generic_to_shared(mine + 7)), "l"(in + t), "r"(t % 2)
        : "memory");
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    for (uint32_t i = t; i < 8 * THREADS; i += THREADS)
        out[i] = tile[i];
}

// A warp drops out after each round.
__global__ void shrinking_barrier(uint32_t *out, const uint32_t *in) {
    Barrier &barrier = shared_object<Barrier>();
    __shared__ uint32_t values[THREADS];
    uint32_t t = threadIdx.x, value = in[t];
    if (t == 0)
        init(&barrier, THREADS);
    __syncthreads();
    for (uint32_t threads = THREADS; t < threads; threads -= 32) {
        values[t] = value;
        barrier.arrive_and_wait();
        value = 3 * value + values[threads - 1 - t];
        barrier.wait(barrier.arrive());
    }
    barrier.arrive_and_drop();
    out[t] = value;
}

__global__ void two_stages(uint32_t *out, const uint32_t *in) {
    enum { BATCHES = 6 };
    __shared__ uint32_t stages[2][THREADS];
    cg::thread_block block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &shared_object<PipelineState>());
    uint32_t sum = 0;
    for (int batch = 0, fetched = 0; batch < BATCHES; batch++) {
        for (; fetched < BATCHES && fetched < batch + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], in + fetched * THREADS + blockIdx.x,
                               sizeof stages[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum = 5 * sum + stages[batch % 2][THREADS - 1 - threadIdx.x];
        pipeline.consumer_release();
    }
    out[blockIdx.x * THREADS + threadIdx.x] = sum;
}

// Tiles of several warps meet in shared memory that the system reserves.
__global__ void large_tiles(uint32_t *out, const uint32_t *in) {
    cg::thread_block_tile<64> tile = cg::tiled_partition<64>(cg::this_thread_block());
    uint32_t sum = cg::reduce(tile, in[threadIdx.x], cg::plus<uint32_t>());
    out[threadIdx.x] = sum + tile.shfl(threadIdx.x, 40);
}

int main(void) {
    RUN(primitives, 1, THREADS, 16);
    RUN(shrinking_barrier, 1, THREADS, 4);
    RUN(two_stages, 3, THREADS, 4);
    RUN(large_tiles, 1, THREADS, 4);

    cudaFuncAttributes attributes;
    MUST(cudaFuncGetAttributes(&attributes, large_tiles));
    SHOW_VALUE(attributes.sharedSizeBytes);
}
