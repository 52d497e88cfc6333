// Copies standard input to standard output, with 1 added to each byte on GPU 1.
#include <stdio.h>

__global__ void increment(unsigned char *bytes) {
    bytes[threadIdx.x]++; // @kernel
}

// `missing` makes the buffer too short by that many bytes.
extern "C" void increment_input(int missing) {
    unsigned char bytes[256], *memory;
    unsigned count = (unsigned)fread(bytes, 1, sizeof bytes, stdin);
    cudaSetDevice(1);
    cudaMalloc(&memory, count - missing); // @allocate
    cudaMemcpy(memory, bytes, count - missing, cudaMemcpyHostToDevice);
    increment<<<1, count>>>(memory); // @launch
    cudaMemcpy(bytes, memory, count - missing, cudaMemcpyDeviceToHost);
    fwrite(bytes, 1, count, stdout);
}
