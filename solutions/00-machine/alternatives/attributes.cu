// Asks for attributes one at a time, finds peers by trying, and loops inside one block.
#include "survey.h"

#include "lab.h"

#include <string.h>

int survey_count(void) {
    int count;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

static int attribute(cudaDeviceAttr which, int gpu) {
    int value;
    CUDA_CHECK(cudaDeviceGetAttribute(&value, which, gpu));
    return value;
}

GpuFacts survey_describe(int gpu) {
    GpuFacts facts;
    cudaDeviceProp properties;
    size_t free_bytes;
    CUDA_CHECK(cudaGetDeviceProperties(&properties, gpu));
    memcpy(facts.name, properties.name, sizeof facts.name);
    facts.major = attribute(cudaDevAttrComputeCapabilityMajor, gpu);
    facts.minor = attribute(cudaDevAttrComputeCapabilityMinor, gpu);
    facts.multiprocessors = attribute(cudaDevAttrMultiProcessorCount, gpu);
    facts.unified_addressing = attribute(cudaDevAttrUnifiedAddressing, gpu);
    CUDA_CHECK(cudaSetDevice(gpu));
    CUDA_CHECK(cudaMemGetInfo(&free_bytes, &facts.memory_bytes));
    return facts;
}

bool survey_can_reach(int gpu, int peer) {
    CUDA_CHECK(cudaSetDevice(gpu));
    if (cudaDeviceEnablePeerAccess(peer, 0) == cudaSuccess)
        return cudaDeviceDisablePeerAccess(peer) == cudaSuccess;
    cudaGetLastError();
    return false;
}

void *survey_try_allocate(int gpu, size_t bytes) {
    size_t free_bytes, total_bytes;
    void *memory = NULL;
    CUDA_CHECK(cudaSetDevice(gpu));
    CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    if (bytes < free_bytes)
        CUDA_CHECK(cudaMalloc(&memory, bytes));
    return memory;
}

int survey_owner(const void *pointer) {
    cudaPointerAttributes attributes;
    CUDA_CHECK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.hostPointer ? -1 : attributes.device;
}

static __global__ void count_in_one_block(int *values, int count, int first) {
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        values[i] = first + i;
}

void survey_count_up(int gpu, int *values, int count, int first) {
    CUDA_CHECK(cudaSetDevice(gpu));
    count_in_one_block<<<1, 96, 0, cudaStreamPerThread>>>(values, count, first);
    while (cudaStreamQuery(cudaStreamPerThread) == cudaErrorNotReady)
        continue;
}
