// Relocatable device code, which registers its kernels and variables through the device linker's
// stub and keeps visible functions in the PTX.
// nvcc: -rdc=true
#include "../conformance.h"

extern __device__ uint32_t scaled(uint32_t value);

__device__ uint32_t offset = 5;
__constant__ uint32_t factors[2] = {3, 7};
__managed__ uint32_t launches;

// An inline function is weak in the PTX.
inline __device__ __noinline__ uint32_t folded(uint32_t value) {
    return value ^ value >> 16;
}

__global__ void transform(uint32_t *out, const uint32_t *in) {
    out[threadIdx.x] = folded(scaled(in[threadIdx.x]));
    if (threadIdx.x == 0)
        launches++;
}

__device__ __noinline__ uint32_t scaled(uint32_t value) {
    return value * factors[value % 2] + offset;
}

int main(void) {
    const uint32_t new_offset = 1000;
    RUN(transform, 1, 40, 4);
    SHOW(cudaMemcpyToSymbol(offset, &new_offset, sizeof new_offset));
    RUN(transform, 1, 40, 4);
    SHOW(cudaDeviceSynchronize());
    SHOW_VALUE(launches);
}
