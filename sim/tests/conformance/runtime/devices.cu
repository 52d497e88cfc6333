// Choosing and configuring the only device: its number, flags, limits, cache preference, peers and
// reset.
#include "../conformance.h"

__device__ int variable = 7;

__global__ void increment(void) {
    variable++;
}

static void choosing(void) {
    int count = -1, device = -1;
    section("choosing");
    SHOW(cudaGetDeviceCount(&count));
    SHOW_VALUE(count);
    SHOW(cudaGetDevice(&device));
    SHOW_VALUE(device);
    SHOW(cudaSetDevice(0));
    SHOW(cudaSetDevice(1));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaGetDevice(&device));
    SHOW_VALUE(device);
    SHOW(cudaInitDevice(0, 0, 0));
    SHOW(cudaInitDevice(1, 0, 0));
    SHOW(cudaGetDeviceCount(NULL));
    SHOW(cudaGetDevice(NULL));

    cudaDeviceProp wanted = {};
    wanted.major = 7;
    SHOW(cudaChooseDevice(&device, &wanted));
    SHOW_VALUE(device);

    int runtime = 0, driver = 0;
    SHOW(cudaRuntimeGetVersion(&runtime));
    SHOW(cudaDriverGetVersion(&driver));
    SHOW_VALUE(runtime == CUDART_VERSION);
    SHOW_VALUE(driver / 1000 >= runtime / 1000);
}

static void flags(void) {
    unsigned flags = 99;
    section("flags");
    SHOW(cudaGetDeviceFlags(&flags));
    SHOW_VALUE(flags);
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    SHOW(cudaGetDeviceFlags(&flags));
    SHOW_VALUE(flags);
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleYield | cudaDeviceMapHost));
    SHOW(cudaGetDeviceFlags(&flags));
    SHOW_VALUE(flags);
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    SHOW(cudaSetDeviceFlags(0x10000));
}

static void show_limits(void) {
    size_t stack = 0, fifo = 0, heap = 0;
    MUST(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
    MUST(cudaDeviceGetLimit(&fifo, cudaLimitPrintfFifoSize));
    MUST(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
    printf("  stack %zu, printf buffer %zu, heap %zu\n", stack, fifo, heap);
}

static void limits(void) {
    size_t value;
    section("limits");
    show_limits();
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    show_limits();
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
    SHOW(cudaDeviceSetLimit((cudaLimit)99, 1));
    SHOW(cudaDeviceGetLimit(&value, (cudaLimit)99));
}

static void cache(void) {
    cudaFuncCache preference;
    section("cache preference");
    SHOW(cudaDeviceGetCacheConfig(&preference));
    SHOW_VALUE(preference);
    SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SHOW(cudaDeviceGetCacheConfig(&preference));
    SHOW_VALUE(preference);
    SHOW(cudaDeviceSetCacheConfig((cudaFuncCache)9));
}

static void peers(void) {
    int answer = -1;
    section("peers");
    SHOW(cudaDeviceCanAccessPeer(&answer, 0, 0));
    SHOW_VALUE(answer);
    SHOW(cudaDeviceCanAccessPeer(&answer, 0, 1));
    SHOW(cudaDeviceCanAccessPeer(&answer, -1, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(1, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaDeviceDisablePeerAccess(1));
    SHOW(cudaDeviceGetP2PAttribute(&answer, cudaDevP2PAttrAccessSupported, 0, 0));
    SHOW(cudaDeviceGetP2PAttribute(&answer, cudaDevP2PAttrAccessSupported, 0, 1));
}

static void reset(void) {
    int value = 0;
    void *memory;
    cudaPointerAttributes attributes;
    section("reset");
    MUST(cudaMalloc(&memory, 64));
    SHOW_LAUNCH(increment<<<1, 1>>>());
    SHOW(cudaMemcpyFromSymbol(&value, variable, sizeof value));
    SHOW_VALUE(value);
    SHOW(cudaSetDevice(5));
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceReset());
    SHOW(cudaPointerGetAttributes(&attributes, memory));
    SHOW_VALUE(attributes.type);
    SHOW(cudaFree(memory));
    show_limits();
    SHOW(cudaMemcpyFromSymbol(&value, variable, sizeof value));
    SHOW_VALUE(value);
    SHOW_LAUNCH(increment<<<1, 1>>>());
    SHOW(cudaDeviceSynchronize());
}

int main(void) {
    choosing();
    flags();
    limits();
    cache();
    peers();
    reset();
}
