// The part of hello_host.c that needs nvcc. That compiles C++, so `extern "C"` keeps the names
// as C expects them.
#include <stdio.h>

static __global__ void greet(int gpu) {
    printf("hello from GPU %d\n", gpu);
}

extern "C" int count_gpus(void) {
    int count;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 1;
}

extern "C" void greet_from(int gpu) {
    cudaSetDevice(gpu);
    greet<<<1, 1>>>(gpu);
    cudaError_t error = cudaDeviceSynchronize();
    if (error != cudaSuccess)
        printf("GPU %d: %s\n", gpu, cudaGetErrorString(error));
}
