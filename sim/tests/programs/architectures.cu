// Built for sm_80 and sm_90. The machine `mixed` has an H100, two A100s and an L4. See scenario.h.
#include "scenario.h"

__managed__ int architectures[4];
__constant__ int factor;
__device__ int own_copy;

// The two versions have different variables.
__global__ void tell(int gpu) {
#if __CUDA_ARCH__ >= 900
    static __device__ int only_here = 1;
    own_copy = atomicAdd(&only_here, 1) - 1;
#endif
#ifdef __CUDA_ARCH__
    architectures[gpu] = factor * __CUDA_ARCH__ + own_copy;
#endif
}

// sim: --machine mixed
SCENARIO(each_gpu_runs_the_newest_code_that_it_can) {
    const int one = 1;
    for (int gpu : {1, 0, 3, 2}) {
        cudaFuncAttributes attributes;
        MUST(cudaSetDevice(gpu));
        MUST(cudaMemcpyToSymbol(factor, &one, sizeof one));
        tell<<<1, 1>>>(gpu);
        MUST(cudaDeviceSynchronize());
        MUST(cudaFuncGetAttributes(&attributes, tell));
        EXPECT(attributes.ptxVersion == (gpu ? 80 : 90));
    }
    for (int gpu = 0; gpu < 4; gpu++)
        EXPECT(architectures[gpu] == (gpu ? 800 : 900));
    return cudaSuccess;
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
