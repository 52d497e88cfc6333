// Prints the version of its kernel that the GPU runs.
#include <stdio.h>

#if defined(OLDEST) && defined(__CUDA_ARCH__) && __CUDA_ARCH__ < OLDEST
#error This needs a newer GPU.
#endif

__global__ void tell(void) {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
    printf("%da", __CUDA_ARCH__);
#elif defined(__CUDA_ARCH__)
    printf("%d", __CUDA_ARCH__);
#endif
}

int main(void) {
    tell<<<1, 1>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
