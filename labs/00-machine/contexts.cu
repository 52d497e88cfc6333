// Lab 00's experiment: what a context costs, who shares it, and what a reset frees.
#include <pthread.h>
#include <stdio.h>

static void show(const char *moment) {
    int gpu;
    size_t free_bytes, total_bytes;
    cudaGetDevice(&gpu);
    cudaError_t error = cudaMemGetInfo(&free_bytes, &total_bytes);
    if (error == cudaSuccess)
        printf("%-40s GPU %d has %5zu MiB in use\n", moment, gpu, (total_bytes - free_bytes) >> 20);
    else
        printf("%-40s %s\n", moment, cudaGetErrorString(error));
}

static void *from_a_new_thread(void *) {
    show("from a new thread");
    return NULL;
}

int main(void) {
    int gpus = 0;
    void *on_first, *on_last;
    cudaGetDeviceCount(&gpus);
    show("before any allocation");
    cudaMalloc(&on_first, 1000 << 20);
    show("after allocating 1000 MiB");

    cudaSetDevice(gpus - 1);
    show("after choosing the last GPU");
    cudaMalloc(&on_last, 200 << 20);
    show("after allocating 200 MiB");

    pthread_t thread;
    pthread_create(&thread, NULL, from_a_new_thread, NULL);
    pthread_join(thread, NULL);

    cudaDeviceReset();
    show("after a reset");
    cudaSetDevice(0);
    show("after choosing GPU 0 again");
    if (gpus > 1) // with one GPU, the reset has freed this too
        cudaFree(on_first);
    return 0;
}
