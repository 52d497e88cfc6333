// Managed memory: sharing it with kernels, prefetching, advice, and attaching it to a stream.
#include "../conformance.h"

enum { COUNT = 4096, BYTES = COUNT * sizeof(int) };

// CUDA 13 names a place with a struct where CUDA 12 takes a device number.
#if CUDART_VERSION >= 13000
static cudaMemLocation place(int device) {
    cudaMemLocation location = {};
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

static cudaError_t prefetch(const void *memory, size_t bytes, int device) {
    return cudaMemPrefetchAsync(memory, bytes, place(device), 0, 0);
}
#else
static int place(int device) {
    return device;
}

static cudaError_t prefetch(const void *memory, size_t bytes, int device) {
    return cudaMemPrefetchAsync(memory, bytes, device, 0);
}
#endif

__global__ void add_index(int *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] += i;
}

static int range_attribute(const int *memory, cudaMemRangeAttribute attribute) {
    int value;
    MUST(cudaMemRangeGetAttribute(&value, sizeof value, attribute, memory, BYTES));
    return value;
}

static void sharing(int *managed, int *device) {
    section("sharing");
    for (int i = 0; i < COUNT; i++)
        managed[i] = 1;
    add_index<<<COUNT / 256, 256>>>(managed);
    SHOW(cudaDeviceSynchronize());
    SHOW_VALUE(managed[COUNT - 1]);
    SHOW(cudaMemcpy(device, managed, BYTES, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, managed, BYTES, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemset(managed, 0, BYTES));
    SHOW(cudaMemcpy(managed, device + 5, 8, cudaMemcpyDeviceToHost));
    SHOW(cudaDeviceSynchronize());
    printf("  %d %d %d\n", managed[0], managed[1], managed[2]);
}

static void prefetching(int *managed, int *device) {
    section("prefetching");
    SHOW(prefetch(managed, BYTES, 0));
    add_index<<<COUNT / 256, 256>>>(managed);
    SHOW(prefetch(managed + 1, 100, cudaCpuDeviceId));
    SHOW(cudaDeviceSynchronize());
    SHOW_VALUE(managed[1]);
    SHOW(prefetch(managed, 0, 0));
    SHOW(prefetch(managed, BYTES, 1));
    SHOW(prefetch(managed, 64 << 20, 0));
    SHOW(prefetch(device, BYTES, 0));
    SHOW(prefetch(NULL, BYTES, 0));
}

static void advice(int *managed, int *device) {
    section("advice");
    SHOW_VALUE(range_attribute(managed, cudaMemRangeAttributeReadMostly));
    SHOW(cudaMemAdvise(managed, BYTES, cudaMemAdviseSetReadMostly, place(0)));
    SHOW_VALUE(range_attribute(managed, cudaMemRangeAttributeReadMostly));
    SHOW(cudaMemAdvise(managed, BYTES, cudaMemAdviseUnsetReadMostly, place(0)));
    SHOW_VALUE(range_attribute(managed, cudaMemRangeAttributePreferredLocation));
    SHOW(cudaMemAdvise(managed, BYTES, cudaMemAdviseSetPreferredLocation, place(cudaCpuDeviceId)));
    SHOW_VALUE(range_attribute(managed, cudaMemRangeAttributePreferredLocation));
    SHOW(cudaMemAdvise(managed, BYTES, cudaMemAdviseUnsetPreferredLocation, place(0)));
    SHOW(cudaMemAdvise(managed, BYTES, cudaMemAdviseSetAccessedBy, place(0)));
    SHOW(cudaMemAdvise(managed, BYTES, cudaMemAdviseUnsetAccessedBy, place(0)));
    SHOW(cudaMemAdvise(managed, BYTES, cudaMemAdviseSetAccessedBy, place(1)));
    SHOW(cudaMemAdvise(managed, 0, cudaMemAdviseSetReadMostly, place(0)));
    SHOW(cudaMemAdvise(managed, BYTES, (cudaMemoryAdvise)99, place(0)));
    SHOW(cudaMemAdvise(device, BYTES, cudaMemAdviseSetReadMostly, place(0)));
}

static void attaching(int *managed, int *device) {
    cudaStream_t stream;
    section("attaching");
    MUST(cudaStreamCreate(&stream));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachSingle));
    add_index<<<COUNT / 256, 256, 0, stream>>>(managed);
    SHOW(cudaStreamSynchronize(stream));
    SHOW_VALUE(managed[1]);
    SHOW(cudaStreamAttachMemAsync(stream, managed, BYTES, cudaMemAttachGlobal));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 16, cudaMemAttachGlobal));
    SHOW(cudaStreamAttachMemAsync(stream, device, 0, cudaMemAttachSingle));
    SHOW(cudaStreamSynchronize(stream));
}

int main(void) {
    int *managed, *device;
    MUST(cudaMallocManaged(&managed, BYTES));
    MUST(cudaMalloc(&device, BYTES));
    sharing(managed, device);
    prefetching(managed, device);
    advice(managed, device);
    attaching(managed, device);
}
