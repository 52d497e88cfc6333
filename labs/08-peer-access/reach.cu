// Lab 08's experiment: the same two kernels on GPU 0 read its own memory, GPU 1's and the host's.
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, __LINE__)

enum { WORDS = 16 << 20, BLOCK = 256, HOPS = 1000, HOP_WORDS = 4096 };

static unsigned *result;

static void check(cudaError_t error, int line) {
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

// Many loads at once: bandwidth. The words are all 0, which the compiler cannot know.
static __global__ void sweep(const uint4 *words, unsigned *result) {
    uint4 four = words[blockIdx.x * blockDim.x + threadIdx.x];
    if (four.x | four.y | four.z | four.w)
        *result = 1;
}

// One thread, in which each address depends on the load before: latency.
static __global__ void chase(const unsigned *words, unsigned *result) {
    unsigned at = 0;
    for (int hop = 0; hop < HOPS; hop++)
        at += __ldcv(words + at) + HOP_WORDS;
    *result = at;
}

static float time_kernel(const unsigned *words, bool chases) {
    cudaEvent_t start, end;
    float ms;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    for (int run = 0; run < 2; run++) { // the first one warms up
        CHECK(cudaEventRecord(start));
        if (chases)
            chase<<<1, 1>>>(words, result);
        else
            sweep<<<WORDS / 4 / BLOCK, BLOCK>>>((const uint4 *)words, result);
        CHECK(cudaGetLastError());
        CHECK(cudaEventRecord(end));
    }
    CHECK(cudaEventSynchronize(end));
    CHECK(cudaEventElapsedTime(&ms, start, end));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(end));
    return ms;
}

static void measure(const char *place, unsigned *words) {
    CHECK(cudaMemset(words, 0, WORDS * sizeof *words));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaSetDevice(0));
    float sweep_ms = time_kernel(words, false), chase_ms = time_kernel(words, true);
    printf("%-12s %7.1f GB/s %7.0f ns a dependent load\n", place,
           WORDS * sizeof *words / 1e6 / sweep_ms, chase_ms * 1e6 / HOPS);
}

int main(void) {
    int gpus, possible = 0;
    unsigned *words;
    CHECK(cudaMalloc(&result, sizeof *result));
    CHECK(cudaMalloc(&words, WORDS * sizeof *words));
    measure("own memory", words);
    CHECK(cudaFree(words));

    CHECK(cudaGetDeviceCount(&gpus));
    if (gpus > 1)
        CHECK(cudaDeviceCanAccessPeer(&possible, 0, 1));
    if (possible) {
        CHECK(cudaDeviceEnablePeerAccess(1, 0));
        CHECK(cudaSetDevice(1));
        CHECK(cudaMalloc(&words, WORDS * sizeof *words));
        measure("GPU 1's", words);
        CHECK(cudaFree(words));
    } else {
        printf("GPU 0 cannot reach a GPU 1.\n");
    }

    CHECK(cudaHostAlloc(&words, WORDS * sizeof *words, cudaHostAllocMapped));
    measure("the host's", words);
    CHECK(cudaFreeHost(words));
    CHECK(cudaFree(result));
    return 0;
}
