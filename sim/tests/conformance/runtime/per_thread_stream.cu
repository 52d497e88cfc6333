// A default stream for each thread, under which the program calls the _ptds and _ptsz entry points.
// nvcc: --default-stream per-thread
#include "../conformance.h"

#include <pthread.h>

enum { THREADS = 3, COUNT = 64 };

__device__ int offset;

typedef struct {
    int number;
    int values[COUNT];
    int host_functions_run;
} Work;

__global__ void scale(int *values, int factor) {
    values[threadIdx.x] = values[threadIdx.x] * factor + offset;
}

static void count_call(void *data) {
    ((Work *)data)->host_functions_run++;
}

static void *work_in_default_stream(void *data) {
    Work *work = (Work *)data;
    int *device;
    cudaEvent_t event;
    for (int i = 0; i < COUNT; i++)
        work->values[i] = i;
    MUST(cudaEventCreate(&event));
    MUST(cudaMallocAsync(&device, sizeof work->values, 0));
    MUST(cudaMemcpy(device, work->values, sizeof work->values, cudaMemcpyHostToDevice));
    MUST(cudaMemset(device, 0, 2 * sizeof *device));
    MUST(cudaMemsetAsync(device + 2, 0xff, sizeof *device));
    MUST(cudaMemcpy2D(device + 3, 4, device + 10, 8, 4, 2, cudaMemcpyDeviceToDevice));
    scale<<<1, COUNT>>>(device, work->number);
    scale<<<1, COUNT, 0, cudaStreamPerThread>>>(device, 2);
    MUST(cudaEventRecord(event));
    MUST(cudaStreamWaitEvent(0, event));
    MUST(cudaMemcpyAsync(work->values, device, sizeof work->values, cudaMemcpyDeviceToHost));
    MUST(cudaLaunchHostFunc(0, count_call, work));
    MUST(cudaFreeAsync(device, 0));
    MUST(cudaStreamSynchronize(0));
    return NULL;
}

int main(void) {
    static Work works[THREADS];
    pthread_t threads[THREADS];
    int value = 100;
    unsigned flags;
    SHOW(cudaMemcpyToSymbol(offset, &value, sizeof value));
    SHOW(cudaMemcpyFromSymbol(&value, offset, sizeof value));
    SHOW(cudaStreamSynchronize(0));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaStreamGetFlags(0, &flags));
    SHOW_VALUE(flags);

    for (int i = 0; i < THREADS; i++) {
        works[i].number = i + 1;
        pthread_create(&threads[i], NULL, work_in_default_stream, &works[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        printf("thread %d: %d host function, values", i, works[i].host_functions_run);
        for (int j = 0; j < 6; j++)
            printf(" %d", works[i].values[j]);
        printf("\n");
    }
}
