// Lab 00: survey the machine. common/include/survey.h says what each function must do.
#include "survey.h"

#include "lab.h"

#include <stdio.h>

int survey_count(void) {
    int count = 0;
    // STEP 1: Ask the runtime how many GPUs there are.
    CUDA_CHECK(cudaGetDeviceCount(&count));
    // END
    return count;
}

GpuFacts survey_describe(int gpu) {
    GpuFacts facts = {};
    // STEP 2: Fill in the facts from the GPU's properties.
    cudaDeviceProp properties;
    CUDA_CHECK(cudaGetDeviceProperties(&properties, gpu));
    snprintf(facts.name, sizeof facts.name, "%s", properties.name);
    facts.major = properties.major;
    facts.minor = properties.minor;
    facts.multiprocessors = properties.multiProcessorCount;
    facts.memory_bytes = properties.totalGlobalMem;
    facts.unified_addressing = properties.unifiedAddressing;
    // END
    return facts;
}

bool survey_can_reach(int gpu, int peer) {
    int can = 0;
    // STEP 3: Ask whether gpu can access peer's memory.
    CUDA_CHECK(cudaDeviceCanAccessPeer(&can, gpu, peer));
    // END
    return can;
}

void *survey_try_allocate(int gpu, size_t bytes) {
    void *memory = NULL;
    // STEP 4: Allocate on the GPU. Survive running out of memory, but no other error.
    CUDA_CHECK(cudaSetDevice(gpu));
    cudaError_t result = cudaMalloc(&memory, bytes);
    if (result == cudaErrorMemoryAllocation) {
        cudaGetLastError(); // or the next check of a launch would report it
        return NULL;
    }
    CUDA_CHECK(result);
    // END
    return memory;
}

int survey_owner(const void *pointer) {
    int owner = -1;
    // STEP 5: Ask the runtime what kind of memory this is, and whose.
    cudaPointerAttributes attributes;
    CUDA_CHECK(cudaPointerGetAttributes(&attributes, pointer));
    // Pinned memory has a device too: the one that was current when it was allocated.
    if (attributes.type == cudaMemoryTypeDevice)
        owner = attributes.device;
    // END
    return owner;
}

__global__ void count_up(int *values, int count, int first) {
    // STEP 7: Work out this thread's index, and write its value if there is one.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] = first + i;
    // END
}

void survey_count_up(int gpu, int *values, int count, int first) {
    // STEP 6: Launch count_up on the GPU, check the launch, and wait for it.
    const int threads = 256;
    CUDA_CHECK(cudaSetDevice(gpu));
    count_up<<<blocks_for(count, threads), threads>>>(values, count, first);
    CUDA_CHECK(cudaGetLastError());      // a launch that was refused
    CUDA_CHECK(cudaDeviceSynchronize()); // a fault while it ran
    // END
}
