// Launching: the limits on shapes and shared memory, and each way to start a kernel.
#include "../conformance.h"

__device__ unsigned threads_run;

__global__ void count(unsigned step) {
    atomicAdd(&threads_run, step);
}

__global__ void __launch_bounds__(128) bounded(unsigned step) {
    atomicAdd(&threads_run, step);
}

// Has 1024 bytes of static shared memory, and touches the last byte of its dynamic memory.
__global__ void sharing(unsigned dynamic_bytes) {
    __shared__ volatile char fixed[1024];
    extern __shared__ volatile char dynamic[];
    fixed[dynamic_bytes % 1024] = 1;
    dynamic[dynamic_bytes - 1] = 2;
    atomicAdd(&threads_run, fixed[dynamic_bytes % 1024] + dynamic[dynamic_bytes - 1] == 3);
}

static void not_a_kernel(unsigned) {}

// Prints a launch's result and how many threads it ran.
static void show_outcome(const char *launch, cudaError_t result) {
    const unsigned zero = 0;
    unsigned threads;
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemcpyFromSymbol(&threads, threads_run, sizeof threads));
    MUST(cudaMemcpyToSymbol(threads_run, &zero, sizeof zero));
    printf("%s: %s, %u threads\n", launch, cudaGetErrorName(result), threads);
    fflush(stdout);
    cudaGetLastError();
}
#define LAUNCH(...)                                                                                \
    do {                                                                                           \
        cudaGetLastError();                                                                        \
        __VA_ARGS__;                                                                               \
        show_outcome(#__VA_ARGS__, cudaGetLastError());                                            \
    } while (0)
#define CALL(...) show_outcome(#__VA_ARGS__, (__VA_ARGS__))

static void shapes(void) {
    section("shapes");
    LAUNCH(count<<<1, 1024>>>(1));
    LAUNCH(count<<<1, dim3(1, 1024)>>>(1));
    LAUNCH(count<<<1, dim3(4, 4, 64)>>>(1));
    LAUNCH(count<<<70000, 1>>>(1));
    LAUNCH(count<<<dim3(1, 65535), 1>>>(1));
    LAUNCH(count<<<0, 1>>>(1));
    LAUNCH(count<<<1, 0>>>(1));
    LAUNCH(count<<<dim3(1, 1, 0), 1>>>(1));
    LAUNCH(count<<<1, dim3(1, 0)>>>(1));
    LAUNCH(count<<<1, 1025>>>(1));
    LAUNCH(count<<<1, dim3(32, 33)>>>(1));
    LAUNCH(count<<<1, dim3(1, 1, 65)>>>(1));
    LAUNCH(count<<<1, dim3(65536, 65536)>>>(1));
    LAUNCH(count<<<0x80000000u, 1>>>(1));
    LAUNCH(count<<<dim3(1, 65536), 1>>>(1));
    LAUNCH(count<<<dim3(1, 1, 65536), 1>>>(1));
    LAUNCH(bounded<<<1, dim3(16, 8)>>>(1));
    LAUNCH(bounded<<<1, 129>>>(1));
}

static cudaError_t allow_dynamic_shared(int bytes) {
    return cudaFuncSetAttribute(sharing, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

static void shared_memory(void) {
    section("shared memory");
    LAUNCH(count<<<1, 1, 49152>>>(1));
    LAUNCH(count<<<1, 1, 49153>>>(1));
    LAUNCH(sharing<<<1, 1, 48128>>>(48128));
    LAUNCH(sharing<<<1, 1, 48129>>>(48129));
    SHOW(allow_dynamic_shared(231424));
    LAUNCH(sharing<<<1, 1, 231424>>>(231424));
    LAUNCH(sharing<<<1, 1, 231425>>>(231425));
    SHOW(allow_dynamic_shared(231425));
    SHOW(allow_dynamic_shared(-1));
    SHOW(allow_dynamic_shared(100));
    LAUNCH(sharing<<<1, 1, 100>>>(100));
    LAUNCH(sharing<<<1, 1, 101>>>(101));
}

static void launch_calls(void) {
    unsigned step = 1;
    void *arguments[] = {&step};
    section("launch calls");
    CALL(cudaLaunchKernel((const void *)count, dim3(2, 3), dim3(5), arguments, 0, 0));
    CALL(cudaLaunchKernel((const void *)count, dim3(1), dim3(2000), arguments, 0, 0));

    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(3);
    config.blockDim = dim3(7, 2);
    MUST(cudaStreamCreate(&config.stream));
    CALL(cudaLaunchKernelEx(&config, count, 1u));

    cudaLaunchAttribute cooperative = {};
    cooperative.id = cudaLaunchAttributeCooperative;
    cooperative.val.cooperative = 1;
    config.attrs = &cooperative;
    config.numAttrs = 1;
    CALL(cudaLaunchKernelEx(&config, count, 1u));
    config.gridDim = dim3(10000);
    CALL(cudaLaunchKernelEx(&config, count, 1u));

    CALL(cudaLaunchKernel((const void *)not_a_kernel, dim3(1), dim3(1), arguments, 0, 0));
    CALL(cudaLaunchKernel((const void *)NULL, dim3(1), dim3(1), arguments, 0, 0));
}

int main(void) {
    shapes();
    shared_memory();
    launch_calls();
}
