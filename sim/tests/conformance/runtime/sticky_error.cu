// After a kernel has faulted: which calls repeat its error, which still work, and what a reset
// does.
#include "../conformance.h"

__device__ int variable;

__global__ void store(int *memory) {
    *memory = 1;
}

static void later_calls(void) {
    int *device, *pinned, *other, value;
    size_t available, total;
    float ms;
    cudaStream_t stream, other_stream;
    cudaEvent_t event, other_event;
    cudaDeviceProp properties;
    cudaPointerAttributes attributes;
    MUST(cudaMalloc(&device, 64));
    MUST(cudaMallocHost(&pinned, 64));
    MUST(cudaStreamCreate(&stream));
    MUST(cudaEventCreate(&event));
    MUST(cudaEventRecord(event));

    SHOW_LAUNCH(store<<<1, 1>>>(NULL));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());

    SHOW(cudaGetDeviceCount(&value));
    SHOW(cudaGetDevice(&value));
    SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    SHOW(cudaDeviceGetLimit(&total, cudaLimitStackSize));
    SHOW(cudaMemGetInfo(&available, &total));
    SHOW(cudaPointerGetAttributes(&attributes, device));

    SHOW(cudaMalloc(&other, 64));
    SHOW(cudaMallocHost(&other, 64));
    SHOW(cudaMallocManaged(&other, 64));
    SHOW(cudaMemset(device, 0, 4));
    SHOW(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyAsync(device, pinned, 4, cudaMemcpyHostToDevice, stream));
    SHOW(cudaMemcpyFromSymbol(&value, variable, 4));
    SHOW_LAUNCH(store<<<1, 1>>>(device));

    SHOW(cudaStreamCreate(&other_stream));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaStreamWaitEvent(stream, event));
    SHOW(cudaEventCreate(&other_event));
    SHOW(cudaEventQuery(event));
    SHOW(cudaEventSynchronize(event));
    SHOW(cudaEventElapsedTime(&ms, event, event));
    SHOW(cudaEventRecord(event));

    SHOW(cudaEventDestroy(event));
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFree(device));
    SHOW(cudaFree(NULL));
}

static void reset(void) {
    int *device = NULL;
    store<<<1, 1>>>(NULL);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&device, 64));
    SHOW_LAUNCH(store<<<1, 1>>>(device));
    SHOW(cudaDeviceSynchronize());
}

static void found_by_a_copy(void) {
    int *device, value = 7;
    MUST(cudaMalloc(&device, 64));
    store<<<1, 1>>>(NULL);
    SHOW(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
    SHOW_VALUE(value);
}

int main(void) {
    in_child("later calls", later_calls);
    in_child("reset", reset);
    in_child("a blocking copy is the first to wait", found_by_a_copy);
}
