// Host functions and stream callbacks: their place in a stream, and what they may call.
#include "../conformance.h"

// Kernels and host functions each append a digit to this pinned number.
static int *number;

typedef struct {
    cudaStream_t stream;
    cudaError_t status;
} Arguments;

typedef struct {
    cudaError_t allocate, query;
} Results;

__global__ void append_on_device(int *number, int digit) {
    *number = 10 * *number + digit;
}

static void append_on_host(void *digit) {
    *number = 10 * *number + (int)(size_t)digit;
}

static void keep_arguments(cudaStream_t stream, cudaError_t status, void *data) {
    Arguments *arguments = (Arguments *)data;
    arguments->stream = stream;
    arguments->status = status;
    append_on_host((void *)4);
}

static void call_cuda(void *data) {
    Results *results = (Results *)data;
    void *memory;
    results->allocate = cudaMalloc(&memory, 16);
    results->query = cudaStreamQuery(0);
}

int main(void) {
    cudaStream_t stream, other;
    cudaEvent_t event;
    MUST(cudaStreamCreate(&stream));
    MUST(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    MUST(cudaEventCreate(&event));
    MUST(cudaMallocHost(&number, sizeof *number));
    *number = 0;

    section("order");
    Arguments arguments = {NULL, cudaErrorUnknown};
    append_on_device<<<1, 1, 0, stream>>>(number, 1);
    SHOW(cudaLaunchHostFunc(stream, append_on_host, (void *)2));
    append_on_device<<<1, 1, 0, stream>>>(number, 3);
    SHOW(cudaStreamAddCallback(stream, keep_arguments, &arguments, 0));
    SHOW(cudaLaunchHostFunc(0, append_on_host, (void *)5));
    MUST(cudaEventRecord(event, 0));
    MUST(cudaStreamWaitEvent(other, event));
    SHOW(cudaLaunchHostFunc(other, append_on_host, (void *)6));
    SHOW(cudaStreamSynchronize(other));
    SHOW_VALUE(*number);
    SHOW_VALUE(arguments.stream == stream);
    SHOW(arguments.status);

    section("CUDA calls inside a host function");
    Results results;
    SHOW(cudaLaunchHostFunc(stream, call_cuda, &results));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(results.allocate);
    SHOW(results.query);
    SHOW(cudaGetLastError());

    section("wrong uses");
    SHOW(cudaStreamAddCallback(stream, keep_arguments, &arguments, 1));
    SHOW(cudaStreamAddCallback(stream, NULL, NULL, 0));
    SHOW(cudaDeviceSynchronize());
}
