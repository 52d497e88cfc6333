// Streams: flags, priorities, the special handles, and the order that they give to work.
#include "../conformance.h"

#define DESCRIBE(stream) describe(#stream, stream)

// The digits of the number record the order in which these kernels ran.
__global__ void append(int *number, int digit) {
    *number = 10 * *number + digit;
}

static void describe(const char *name, cudaStream_t stream) {
    unsigned flags;
    int priority;
    MUST(cudaStreamGetFlags(stream, &flags));
    MUST(cudaStreamGetPriority(stream, &priority));
    MUST(cudaStreamSynchronize(stream));
    printf("  %s: flags %u, priority %d, query %s\n", name, flags, priority,
           cudaGetErrorName(cudaStreamQuery(stream)));
}

static void creating(void) {
    cudaStream_t stream;
    int least, greatest;
    section("creating");
    SHOW(cudaStreamCreate(&stream));
    DESCRIBE(stream);
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    DESCRIBE(stream);
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    SHOW_VALUE(least);
    SHOW_VALUE(greatest);
    SHOW(cudaDeviceGetStreamPriorityRange(NULL, NULL));
    SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -2));
    DESCRIBE(stream);
    SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, -100));
    DESCRIBE(stream);
    SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, 100));
    DESCRIBE(stream);
    SHOW(cudaStreamGetFlags(stream, NULL));
    SHOW(cudaStreamGetPriority(stream, NULL));
    SHOW(cudaStreamCreateWithFlags(&stream, 2));
    SHOW(cudaStreamCreateWithPriority(&stream, 8, 0));
    SHOW(cudaStreamCreate(NULL));
}

static void special_handles(void) {
    cudaStreamCaptureStatus status;
    section("special handles");
    DESCRIBE(0);
    DESCRIBE(cudaStreamLegacy);
    DESCRIBE(cudaStreamPerThread);
    SHOW(cudaStreamIsCapturing(0, &status));
    SHOW_VALUE(status);
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaStreamDestroy(cudaStreamLegacy));
    SHOW(cudaStreamDestroy(cudaStreamPerThread));
}

static void ordering(void) {
    cudaStream_t blocking, apart;
    cudaEvent_t event;
    int number = 0, *device = (int *)copy_to_device(&number, sizeof number);
    section("ordering");
    MUST(cudaStreamCreate(&blocking));
    MUST(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    MUST(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));

    SHOW(cudaStreamWaitEvent(apart, event));
    append<<<1, 1, 0, blocking>>>(device, 1);
    append<<<1, 1>>>(device, 2);
    append<<<1, 1, 0, cudaStreamPerThread>>>(device, 3);
    append<<<1, 1, 0, cudaStreamLegacy>>>(device, 4);
    append<<<1, 1, 0, blocking>>>(device, 5);
    SHOW(cudaEventRecord(event, blocking));
    SHOW(cudaStreamWaitEvent(apart, event));
    append<<<1, 1, 0, apart>>>(device, 6);
    SHOW(cudaEventRecord(event, apart));
    SHOW(cudaStreamWaitEvent(apart, event));
    SHOW(cudaStreamWaitEvent(0, event));
    SHOW(cudaStreamWaitEvent(apart, event, 8));
    SHOW(cudaStreamWaitEvent(apart, NULL));

    // Work that is already enqueued outlives its stream and its event.
    append<<<1, 1, 0, blocking>>>(device, 7);
    SHOW(cudaEventDestroy(event));
    SHOW(cudaStreamDestroy(blocking));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMemcpy(&number, device, sizeof number, cudaMemcpyDeviceToHost));
    SHOW_VALUE(number);
}

int main(void) {
    creating();
    special_handles();
    ordering();
}
