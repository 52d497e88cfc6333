// Asking about work that has not finished. The kernel sleeps for about half a second, far longer
// than the few calls made while it does.
#include "../conformance.h"

__global__ void sleep_long(int *done) {
    for (int i = 0; i < 500; i++)
        __nanosleep(1000000);
    *done = 1;
}

int main(void) {
    cudaStream_t busy, waiting, idle;
    cudaEvent_t start, stop;
    int *done;
    float ms;
    MUST(cudaMallocHost(&done, sizeof *done));
    MUST(cudaStreamCreate(&busy));
    MUST(cudaStreamCreateWithFlags(&waiting, cudaStreamNonBlocking));
    MUST(cudaStreamCreateWithFlags(&idle, cudaStreamNonBlocking));
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&stop));

    section("while the kernel runs");
    MUST(cudaEventRecord(start, busy));
    sleep_long<<<1, 1, 0, busy>>>(done);
    MUST(cudaEventRecord(stop, busy));
    MUST(cudaStreamWaitEvent(waiting, stop));
    SHOW(cudaStreamQuery(busy));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaEventQuery(stop));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaStreamQuery(waiting));
    SHOW(cudaStreamQuery(idle));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaGetLastError());

    section("after polling");
    while (cudaEventQuery(stop) == cudaErrorNotReady)
        usleep(1000);
    SHOW_VALUE(*done);
    SHOW(cudaStreamQuery(busy));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaGetLastError());
}
