// Times launches, copies and allocations by the host's clock, on a real GPU or a simulated one.
#include "must.h"

#include <algorithm>
#include <string.h>
#include <time.h>

enum { MIB = 1 << 20, LARGE = 256 * MIB, TRIES = 3 };

static __global__ void empty() {}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

// The median of a few tries, each of which ends when the GPU is idle.
template <typename Call> static void report(const char *name, int calls, Call call) {
    double tries[TRIES];
    for (double &microseconds : tries) {
        double start = now();
        for (int i = 0; i < calls; i++)
            call();
        MUST(cudaDeviceSynchronize());
        microseconds = (now() - start) / calls;
    }
    std::sort(tries, tries + TRIES);
    printf("%s\t%.2f\n", name, tries[TRIES / 2]);
}

static void report_copy(const char *name, void *to, const void *from, size_t bytes) {
    report(name, bytes > MIB ? 1 : 100,
           [&] { MUST(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); });
}

int main(void) {
    char *device, *other, *pinned, *pageable = (char *)malloc(LARGE);
    cudaStream_t stream;
    cudaEvent_t event;
    MUST(cudaMalloc(&device, LARGE));
    MUST(cudaMallocHost(&pinned, LARGE));
    MUST(cudaStreamCreate(&stream));
    MUST(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    memset(pinned, 0, LARGE);
    memset(pageable, 0, LARGE);

    report("empty launch, back to back", 1000, [&] { empty<<<1, 1, 0, stream>>>(); });
    report("empty launch and synchronise", 1000, [&] {
        empty<<<1, 1, 0, stream>>>();
        MUST(cudaStreamSynchronize(stream));
    });
    report("event record", 1000, [&] { MUST(cudaEventRecord(event, stream)); });
    report_copy("pinned up, 4 B", device, pinned, 4);
    report_copy("pinned down, 4 B", pinned, device, 4);
    report_copy("pinned up, 1 MiB", device, pinned, MIB);
    report_copy("pinned down, 1 MiB", pinned, device, MIB);
    report_copy("pinned up, 256 MiB", device, pinned, LARGE);
    report_copy("pinned down, 256 MiB", pinned, device, LARGE);
    report_copy("pageable up, 1 MiB", device, pageable, MIB);
    report_copy("pageable down, 1 MiB", pageable, device, MIB);
    report_copy("pageable up, 256 MiB", device, pageable, LARGE);
    report_copy("pageable down, 256 MiB", pageable, device, LARGE);
    report("allocate and free, 256 MiB", 4, [&] {
        MUST(cudaMalloc(&other, LARGE));
        MUST(cudaFree(other));
    });
    report("register and unregister, 256 MiB", 1, [&] {
        MUST(cudaHostRegister(pageable, LARGE, cudaHostRegisterDefault));
        MUST(cudaHostUnregister(pageable));
    });
    MUST(cudaMalloc(&other, LARGE));
    report("device copy, 512 MiB", 1, [&] {
        MUST(cudaMemcpyAsync(other, device, LARGE, cudaMemcpyDefault, stream));
        MUST(cudaMemcpyAsync(device, other, LARGE, cudaMemcpyDefault, stream));
    });
    MUST(cudaFree(other));
    MUST(cudaFree(device));
    MUST(cudaFreeHost(pinned));
    free(pageable);
    return 0;
}
