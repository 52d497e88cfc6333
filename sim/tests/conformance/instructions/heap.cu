// The device heap: malloc, free, new and delete in kernels, with memcpy and memset.
#include "../conformance.h"

typedef struct Node {
    struct Node *next;
    uint32_t value;
} Node;

__device__ Node *lists[64];

__global__ void own_buffers(uint32_t *out, const uint32_t *in) {
    uint32_t t = threadIdx.x, count = 2 + t % 7, sum = 0;
    uint32_t *buffer = (uint32_t *)malloc(count * sizeof *buffer);
    memset(buffer, t, count * sizeof *buffer);
    memcpy(buffer, in + t, count * sizeof *buffer - 3);
    for (uint32_t i = 0; i < count; i++)
        sum += buffer[i];
    out[2 * t] = sum;
    out[2 * t + 1] = (size_t)buffer % 16 == 0 && __isGlobal(buffer);
    free(buffer);
}

__global__ void one_buffer_a_block(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t *buffer;
    uint32_t t = threadIdx.x;
    if (t == 0)
        buffer = new uint32_t[blockDim.x];
    __syncthreads();
    buffer[t] = in[t] + blockIdx.x; // NOLINT(clang-analyzer-core.NullDereference): thread 0 set it
    __syncthreads();
    out[blockIdx.x * blockDim.x + t] = buffer[blockDim.x - 1 - t];
    __syncthreads();
    if (t == 5)
        delete[] buffer;
}

__global__ void build_lists(uint32_t *out, const uint32_t *in) {
    for (uint32_t i = 0; i < threadIdx.x % 5; i++) {
        lists[threadIdx.x] = new Node{lists[threadIdx.x], in[threadIdx.x + i]};
        out[threadIdx.x]++;
    }
}

// Allocations outlive their kernel, and any thread may free them.
__global__ void consume_lists(uint32_t *out, const uint32_t *) {
    for (Node *node = lists[63 - threadIdx.x], *next; node; node = next) {
        out[threadIdx.x] = 3 * out[threadIdx.x] + node->value;
        next = node->next;
        delete node;
    }
}

__device__ void *volatile kept;

__global__ void exhaustion(uint32_t *out, const uint32_t *) {
    kept = malloc(64 << 20);
    out[0] = kept == NULL;
    free(kept);
    for (int i = 0; i < 40; i++) { // 40 MiB in all, so freed memory has to be used again.
        kept = malloc(1 << 20);
        out[1] += kept != NULL;
        free(kept);
    }
}

int main(void) {
    size_t size;
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    RUN(own_buffers, 1, 70, 6);
    RUN(one_buffer_a_block, 3, 70, 4);
    RUN(build_lists, 1, 64, 6);
    RUN(consume_lists, 1, 64, 6);
    RUN(exhaustion, 1, 1, 2);
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    SHOW_VALUE(size);
}
