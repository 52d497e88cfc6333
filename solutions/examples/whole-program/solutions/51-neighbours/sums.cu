#include "sums.h"

__global__ void add(const float *values, float *sums, size_t count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        sums[i] = values[i] + values[i + 1];
}

bool add_neighbours(float *values, size_t count) {
    float *buffer;
    if (cudaMalloc(&buffer, (2 * count + 1) * sizeof(float)) != cudaSuccess)
        return false;
    float *sums = buffer + count + 1;
    cudaMemcpy(buffer, values, (count + 1) * sizeof(float), cudaMemcpyHostToDevice);
    add<<<(count + 255) / 256, 256>>>(buffer, sums, count);
    cudaMemcpy(values, sums, count * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(buffer);
    return cudaGetLastError() == cudaSuccess;
}
