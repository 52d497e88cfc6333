// What sm_90 code does with memory: bulk copies, vector atomics, cache policies and alloca.
// nvcc: -arch=compute_90
#include "../conformance.h"

// Whichever lane is elected starts the copy.
__global__ void bulk_copy(uint32_t *out, const uint32_t *in) {
    __shared__ __align__(16) uint32_t tile[256];
    __shared__ uint64_t state;
    uint32_t barrier = (uint32_t)__cvta_generic_to_shared(&state), elected = 0;
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier)
                     : "memory");
    __syncthreads();
    if (threadIdx.x >= 224)
        asm volatile("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
    if (elected)
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%2], 1024;"
                     "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1], 1024, [%2];"
                     :
                     : "r"((uint32_t)__cvta_generic_to_shared(tile)), "l"(in + 64), "r"(barrier)
                     : "memory");
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0;"
                 "@!p bra again; }" ::"r"(barrier)
                 : "memory");
    out[threadIdx.x] = tile[255 - threadIdx.x] + __syncthreads_count((int)elected);
}

// Small whole numbers add up exactly in any order.
__global__ void vector_atomics(uint32_t *out, const uint32_t *in) {
    float x = (float)(in[threadIdx.x] % 100), low, high;
    asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(out), "f"(x), "f"(2 * x),
                 "f"(-x), "f"(1.0F)
                 : "memory");
    uint32_t *mine = out + 4 + 4 * threadIdx.x;
    for (int round = 0; round < 2; round++)
        asm volatile("atom.global.add.v2.f32 {%0, %1}, [%2], {%3, %4};"
                     : "=f"(low), "=f"(high)
                     : "l"(mine), "f"(x), "f"(x + 1)
                     : "memory");
    mine[2] = (uint32_t)low;
    mine[3] = (uint32_t)high;
}

__global__ void hints(uint32_t *out, const uint32_t *in) {
    uint64_t policy;
    uint32_t value;
    asm volatile("griddepcontrol.wait; pmevent 1;");
    asm volatile("createpolicy.fractional.L2::evict_last.b64 %0, 0.5;" : "=l"(policy));
    asm volatile("ld.global.L2::cache_hint.u32 %0, [%1], %2;"
                 : "=r"(value)
                 : "l"(in + threadIdx.x), "l"(policy));
    asm volatile("st.global.L2::cache_hint.u32 [%0], %1, %2;" ::"l"(out + threadIdx.x), "r"(value),
                 "l"(policy)
                 : "memory");
    asm volatile("griddepcontrol.launch_dependents;");
}

static __device__ __noinline__ uint32_t pick(const uint32_t *in, uint32_t count) {
    uint32_t *values = (uint32_t *)alloca(count * sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = in[i] + count;
    return values[in[count] % count];
}

__global__ void stack_arrays(uint32_t *out, const uint32_t *in) {
    uint32_t count = 1 + in[threadIdx.x] % 20;
    uint32_t *values = (uint32_t *)alloca(count * sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = pick(in + threadIdx.x, i + 1);
    out[threadIdx.x] = values[in[threadIdx.x + 64] % count];
}

int main(void) {
    RUN(bulk_copy, 1, 256, 4);
    RUN(vector_atomics, 1, 40, 8);
    RUN(hints, 1, 40, 4);
    RUN(stack_arrays, 1, 40, 4);
}
