// Runs the program of random_program.h that its argument seeds. Each step has code of its own, and
// lies between a mark with its number and one without.
#include "random_program.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

extern "C" void halolab_sim_mark(const char *name);

static Program program;
static int *buffers[BUFFERS];
static cudaStream_t streams[DEVICES][STREAMS];
static cudaEvent_t events[DEVICES][EVENTS];
static pthread_barrier_t barrier;

__global__ void move(int *to, int to_stride, const int *from, int from_stride, int count) {
    for (int i = 0; i < count; i++)
        to[i * to_stride] = from[i * from_stride];
}

static void meet(void) {
    if (program.openmp) {
#pragma omp barrier
    } else {
        pthread_barrier_wait(&barrier);
    }
}

static void call(const Step *step, int *to, const int *from) {
    cudaStream_t stream = streams[step->device][step->stream];
    cudaEvent_t event = events[step->event_device][step->event];
    size_t bytes = step->count * sizeof(int);
    if (step->action == KERNEL)
        move<<<1, 1, 0, stream>>>(to, step->to.stride, from, step->from.stride, step->count);
    else if (step->action == ASYNC_COPY)
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
    else if (step->action == BLOCKING_COPY)
        cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
    else if (step->action == PEER_COPY)
        cudaMemcpyPeer(to, step->to.buffer, from, step->from.buffer, bytes);
    else if (step->action == FILL)
        cudaMemsetAsync(to, 0, bytes, stream);
    else if (step->action == RECORD)
        cudaEventRecord(event, stream);
    else if (step->action == STREAM_WAIT)
        cudaStreamWaitEvent(stream, event);
    else if (step->action == SYNC_STREAM)
        cudaStreamSynchronize(stream);
    else if (step->action == SYNC_EVENT)
        cudaEventSynchronize(event);
    else if (step->action == SYNC_DEVICE)
        cudaDeviceSynchronize();
}

template <int number> static void take_step(int thread) {
    const Step *step = &program.steps[number];
    if (step->action == BARRIER)
        meet();
    if (step->action == BARRIER || step->thread != thread)
        return;
    int *to = buffers[step->to.buffer] + step->to.first;
    const int *from = buffers[step->from.buffer] + step->from.first;
    char name[16];
    snprintf(name, sizeof name, "%d", number);
    cudaSetDevice(step->device);
    halolab_sim_mark(name);
    for (int i = 0; step->action == HOST_COPY && i < step->count; i++)
        to[i * step->to.stride] = from[i * step->from.stride];
    call(step, to, from);
    halolab_sim_mark("");
}

template <int count> static void take_steps(int thread) {
    take_steps<count - 1>(thread);
    take_step<count - 1>(thread);
}

template <> void take_steps<0>(int) {}

static void *run_thread(void *thread) {
    take_steps<STEPS>((int)(intptr_t)thread);
    return NULL;
}

static void set_up(void) {
    for (int device = 0; device < DEVICES; device++) {
        cudaSetDevice(device);
        cudaDeviceEnablePeerAccess(1 - device, 0);
        cudaMalloc(&buffers[device], CELLS * sizeof(int));
        cudaMemset(buffers[device], 0, CELLS * sizeof(int));
        cudaDeviceSynchronize();
        for (int i = 1; i < STREAMS; i++)
            cudaStreamCreateWithFlags(&streams[device][i],
                                      i == NON_BLOCKING ? cudaStreamNonBlocking : 0);
        for (int i = 0; i < EVENTS; i++)
            cudaEventCreate(&events[device][i]);
    }
    cudaMallocHost(&buffers[PINNED], CELLS * sizeof(int));
    buffers[PAGEABLE] = (int *)calloc(CELLS, sizeof(int));
}

int main(int count, char **arguments) {
    if (count != 2)
        return 2;
    program = random_program(strtoull(arguments[1], NULL, 10));
    set_up();
    if (program.openmp) {
#pragma omp parallel num_threads(program.threads)
        take_steps<STEPS>(omp_get_thread_num());
    } else {
        pthread_t threads[MOST_THREADS];
        pthread_barrier_init(&barrier, NULL, program.threads);
        for (intptr_t i = 0; i < program.threads; i++)
            pthread_create(&threads[i], NULL, run_thread, (void *)i);
        for (int i = 0; i < program.threads; i++)
            pthread_join(threads[i], NULL);
    }
    return cudaGetLastError() != cudaSuccess;
}
