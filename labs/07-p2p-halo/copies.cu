// Lab 07's experiment: one large copy between two GPUs by three calls, without and with peer
// access. The arguments are the two GPUs, 0 and 1 if they are left out.
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, __LINE__)

enum { BYTES = 64 << 20 };
enum { PEER, PEER_ASYNC, DEFAULT_KIND, CALLS };

static int sender = 0, receiver = 1;
static void *from, *to;

static void check(cudaError_t error, int line) {
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

static cudaError_t copy(int call, cudaStream_t stream) {
    if (call == PEER)
        return cudaMemcpyPeer(to, receiver, from, sender, BYTES);
    if (call == PEER_ASYNC)
        return cudaMemcpyPeerAsync(to, receiver, from, sender, BYTES, stream);
    return cudaMemcpyAsync(to, from, BYTES, cudaMemcpyDefault, stream);
}

static void time_copies(const char *heading) {
    const char *names[CALLS] = {"cudaMemcpyPeer", "cudaMemcpyPeerAsync", "cudaMemcpyDefault"};
    cudaStream_t stream;
    cudaEvent_t start, end;
    CHECK(cudaSetDevice(sender));
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    printf("%s\n", heading);
    for (int call = 0; call < CALLS; call++) {
        float ms;
        CHECK(copy(call, stream)); // the first one warms up
        CHECK(cudaEventRecord(start, stream));
        CHECK(copy(call, stream));
        CHECK(cudaEventRecord(end, stream));
        CHECK(cudaEventSynchronize(end));
        CHECK(cudaEventElapsedTime(&ms, start, end));
        printf("  %-20s %7.3f ms %6.1f GB/s\n", names[call], ms, BYTES / 1e6 / ms);
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(end));
    CHECK(cudaStreamDestroy(stream));
}

static bool enable_access(int gpu, int peer) {
    int possible;
    CHECK(cudaDeviceCanAccessPeer(&possible, gpu, peer));
    CHECK(cudaSetDevice(gpu));
    if (possible)
        CHECK(cudaDeviceEnablePeerAccess(peer, 0));
    return possible;
}

int main(int count, char **arguments) {
    if (count == 3) {
        sender = (int)strtol(arguments[1], NULL, 10);
        receiver = (int)strtol(arguments[2], NULL, 10);
    }
    CHECK(cudaSetDevice(receiver));
    CHECK(cudaMalloc(&to, BYTES));
    CHECK(cudaSetDevice(sender));
    CHECK(cudaMalloc(&from, BYTES));
    CHECK(cudaMemset(from, 1, BYTES));
    time_copies("Before enabling peer access");
    if (enable_access(sender, receiver) && enable_access(receiver, sender))
        time_copies("After");
    else
        printf("GPUs %d and %d cannot have peer access.\n", sender, receiver);
    CHECK(cudaFree(from));
    CHECK(cudaFree(to));
    return 0;
}
