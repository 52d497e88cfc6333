// Mistakes that show when a kernel runs.
#include "scenario.h"

#include <assert.h>

__constant__ int constant;

__global__ void store(int *memory, long at) {
    memory[at] = 1; // @store
}

__global__ void load(const int *memory, int *out) {
    *out = *memory; // @load
}

__global__ void use_shared(int at, int *out) {
    __shared__ volatile int tile[32];
    tile[at] = 1; // @shared
    *out = tile[0];
}

__global__ void use_after_kernel_free(int later_buffers) {
    int *volatile memory = (int *)malloc(4);
    *memory = 1;
    free(memory); // NOLINTBEGIN(clang-analyzer-unix.Malloc)
    for (int i = 0; i < later_buffers; i++) {
        int *volatile other = (int *)malloc(4);
        *other = 1;
        free(other);
    }
    *memory = 2; // @stale
} // NOLINTEND(clang-analyzer-unix.Malloc)

__global__ void free_wrongly(int *memory) {
    free(memory); // @free
}

__global__ void insist(int value) {
    assert(value == 1); // @assert
}

__global__ void trap(void) {
    asm volatile("trap;"); // @trap
}

__global__ void wait_at_two_barriers(void) {
    int barrier = (int)threadIdx.x / 32;
    asm volatile("bar.sync %0, 64;" ::"r"(barrier)); // @barrier
}

__global__ void count_for_ever(volatile int *count) {
    // clang-format off
    for (;;) *count = *count + 1; // @loop
    // clang-format on
}

__global__ void wait_for_flag(volatile int *flag) {
    // clang-format off
    while (*flag != 1) {} // @spin
    // clang-format on
}

__global__ void greet(void) {
    printf("hello");
}

static int *on_gpu(int device) {
    int *memory;
    MUST(cudaSetDevice(device));
    MUST(cudaMalloc(&memory, 400)); // @allocate
    return memory;
}

__global__ void meet_half_a_warp(void) {
    __syncwarp(0xffff); // @mask
}

// => 1 cudaSuccess: error out-of-bounds @store @launch @allocate
SCENARIO(just_past_the_end) {
    store<<<1, 1>>>(on_gpu(0), 100); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error out-of-bounds @store @launch @allocate
SCENARIO(before_the_start) {
    on_gpu(0);
    store<<<1, 1>>>(on_gpu(0), -1); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error out-of-bounds @store @launch
SCENARIO(far_past_the_end) {
    store<<<1, 1>>>(on_gpu(0), 1L << 34); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error out-of-bounds @store @launch @pin
SCENARIO(past_pinned_memory) {
    int *memory;
    MUST(cudaMallocHost(&memory, 400)); // @pin
    store<<<1, 1>>>(memory, 100);       // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error out-of-bounds @shared @launch
SCENARIO(past_shared_memory) {
    use_shared<<<1, 1>>>(32, on_gpu(0)); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error no-peer-access @load @launch @allocate
SCENARIO(peer_access_never_enabled) {
    int *remote = on_gpu(1), *local = on_gpu(0);
    load<<<1, 1>>>(remote, local); // @launch
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    return cudaMalloc(&local, 4); // the error sticks
}

// => 1 cudaErrorIllegalAddress: error no-peer-access @store @launch @allocate
SCENARIO(peer_access_the_other_way) {
    int *remote = on_gpu(1);
    MUST(cudaDeviceEnablePeerAccess(0, 0));
    MUST(cudaSetDevice(0));
    store<<<1, 1>>>(remote, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error no-peer-access @store @launch @allocate
SCENARIO(peer_access_disabled) {
    int *remote = on_gpu(1);
    MUST(cudaSetDevice(0));
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    store<<<1, 1>>>(remote, 0);
    MUST(cudaDeviceSynchronize());
    MUST(cudaDeviceDisablePeerAccess(1));
    store<<<1, 1>>>(remote, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error no-peer-access @store @launch @allocate
SCENARIO(peer_access_lost_in_a_reset) {
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    MUST(cudaSetDevice(1));
    MUST(cudaDeviceReset());
    int *remote = on_gpu(1);
    MUST(cudaSetDevice(0));
    store<<<1, 1>>>(remote, 0); // @launch
    return cudaDeviceSynchronize();
}

// sim: --machine pcie4
// => 1 cudaErrorIllegalAddress: error no-peer-access @store @launch @allocate
SCENARIO(peer_access_refused) {
    int *remote = on_gpu(1);
    MUST(cudaSetDevice(0));
    EXPECT(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorPeerAccessUnsupported);
    store<<<1, 1>>>(remote, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error no-peer-access @store @launch @pool
SCENARIO(peer_access_to_a_pool) {
    int *remote;
    MUST(cudaMallocAsync(&remote, 4, 0)); // @pool
    MUST(cudaDeviceSynchronize());
    MUST(cudaSetDevice(1));
    MUST(cudaDeviceEnablePeerAccess(0, 0));
    store<<<1, 1>>>(remote, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error no-peer-access @store @launch @pool
SCENARIO(access_to_a_pool_is_granted_and_taken_back) {
    int *remote;
    cudaMemPool_t pool;
    cudaMemAccessDesc grant = {{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
    MUST(cudaMallocAsync(&remote, 4, 0)); // @pool
    MUST(cudaDeviceSynchronize());
    MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
    MUST(cudaMemPoolSetAccess(pool, &grant, 1));
    MUST(cudaSetDevice(1));
    store<<<1, 1>>>(remote, 0);
    MUST(cudaDeviceSynchronize());
    grant.flags = cudaMemAccessFlagsProtNone;
    MUST(cudaMemPoolSetAccess(pool, &grant, 1));
    store<<<1, 1>>>(remote, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error host-pointer-in-kernel @store @launch
SCENARIO(pageable_memory) {
    static int host;
    store<<<1, 1>>>(&host, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error bad-address @store @launch
SCENARIO(null_pointer) {
    store<<<1, 1>>>(NULL, 3); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error bad-address @store @launch
SCENARIO(store_to_a_constant) {
    void *address;
    MUST(cudaGetSymbolAddress(&address, constant));
    store<<<1, 1>>>((int *)address, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorMisalignedAddress: error misaligned @store @launch @allocate
SCENARIO(misaligned) {
    store<<<1, 1>>>((int *)((char *)on_gpu(0) + 2), 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error use-after-free @store @launch @free
SCENARIO(freed_by_the_host) {
    int *memory = on_gpu(0);
    MUST(cudaFree(memory));     // @free
    store<<<1, 1>>>(memory, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error use-after-free @store @launch @reset
SCENARIO(freed_by_a_reset) {
    int *memory = on_gpu(0);
    MUST(cudaDeviceReset());    // @reset
    store<<<1, 1>>>(memory, 0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error use-after-free @stale @launch @launch
SCENARIO(freed_by_the_kernel) {
    use_after_kernel_free<<<1, 1>>>(0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorIllegalAddress: error out-of-bounds @stale @launch
SCENARIO(freed_by_the_kernel_long_ago) {
    use_after_kernel_free<<<1, 1>>>(1000); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorLaunchFailure: error bad-call @free @launch
SCENARIO(kernel_frees_the_hosts_buffer) {
    free_wrongly<<<1, 1>>>(on_gpu(0)); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorAssert: error assertion @assert @launch
SCENARIO(failed_assertion) {
    insist<<<1, 1>>>(0); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorLaunchFailure: error trap @trap @launch
SCENARIO(trapped) {
    trap<<<1, 1>>>(); // @launch
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorLaunchFailure: error deadlock @barrier @launch
SCENARIO(deadlocked) {
    wait_at_two_barriers<<<1, 64>>>(); // @launch
    return cudaDeviceSynchronize();
}

// sim: --time-limit 1
// => 1 : error time-limit @loop @launch
SCENARIO(endless_kernel) {
    count_for_ever<<<1, 1>>>(on_gpu(0)); // @launch
    return cudaDeviceSynchronize();
}

// => 1 : error deadlock @spin @launch @wait
SCENARIO(waiting_for_nobody) {
    int *flag = (int *)on_gpu(0);
    MUST(cudaMemset(flag, 0xff, sizeof *flag));
    wait_for_flag<<<1, 1>>>(flag);  // @launch
    return cudaDeviceSynchronize(); // @wait
}

// => 0 cudaSuccess: warning lost-output @launch
SCENARIO(never_waited_for) {
    greet<<<1, 1>>>(); // @launch
    return cudaGetLastError();
}

// => 1 cudaErrorLaunchFailure: error trap @mask @launch
SCENARIO(a_mask_lacks_the_caller) {
    meet_half_a_warp<<<1, 32>>>(); // @launch
    return cudaDeviceSynchronize();
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
