// The last error: what sets it, what clears it, and that each thread has its own.
#include "../conformance.h"

#include <pthread.h>

__global__ void nothing(void) {}

static void *fail_in_another_thread(void *) {
    int device = -1;
    section("in another thread");
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetDevice(&device));
    SHOW_VALUE(device);
    SHOW(cudaMemset(NULL, 0, 4));
    SHOW(cudaPeekAtLastError());
    return NULL;
}

int main(void) {
    void *memory;
    section("peeking keeps it and getting clears it");
    SHOW(cudaGetLastError());
    SHOW(cudaSetDevice(7));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());

    section("success does not clear it");
    SHOW(cudaMalloc(&memory, (size_t)1 << 46));
    SHOW(cudaMalloc(&memory, 16));
    nothing<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());

    section("a later error replaces it");
    SHOW(cudaSetDevice(7));
    SHOW(cudaMemcpy(memory, memory, 4, (cudaMemcpyKind)9));
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());

    section("a refused launch sets it, and synchronising does not report that");
    nothing<<<1, 2000>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW_VALUE(cudaGetLastError() != cudaSuccess);
    SHOW(cudaGetLastError());

    pthread_t thread;
    section("in the first thread");
    SHOW(cudaSetDevice(7));
    pthread_create(&thread, NULL, fail_in_another_thread, NULL);
    pthread_join(thread, NULL);
    section("in the first thread again");
    SHOW(cudaGetLastError());
}
