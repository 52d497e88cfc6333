// Lab 03: one thread drives several GPUs. common/include/convolution.h says what each function
// must do.
#include "convolution.h"

#include "lab.h"

#include <stdlib.h>

// One GPU's share of the job.
typedef struct {
    size_t first, count;    // its outputs
    float *signal, *output; // on that GPU
    cudaStream_t stream;
    cudaEvent_t done;
} Chunk;

struct Filter {
    const FilterJob *job;
    float *signal, *output; // on the host
    int gpus;
    Chunk *chunks;
};

// Every GPU has its own copy of this.
__constant__ float weights[MOST_TAPS];

__global__ void warm_up(void) {}

// A GPU's first launch is slow, so get it over with.
static void open_streams(Filter *filter) {
    TODO(1, "Delete this line, check again, and repair the two mistakes below.");
    for (int gpu = 0; gpu < filter->gpus; gpu++)
        CUDA_CHECK(cudaStreamCreate(&filter->chunks[gpu].stream));
    for (int gpu = 0; gpu < filter->gpus; gpu++) {
        Chunk *chunk = &filter->chunks[gpu];
        CUDA_CHECK(cudaEventCreate(&chunk->done));
        CUDA_CHECK(cudaSetDevice(gpu));
        warm_up<<<1, 1, 0, chunk->stream>>>();
        CUDA_CHECK(cudaGetLastError());
        // Only to try the event out. Delete it once it works.
        CUDA_CHECK(cudaEventRecord(chunk->done, chunk->stream));
    }
}

static void split(Filter *filter) {
    TODO(2, "Give every chunk its first output and its count, leaving none out.");
}

static void prepare_gpus(Filter *filter) {
    TODO(3, "On each GPU, allocate its chunk's two buffers and set the weights.");
}

static void pin_host_memory(Filter *filter) {
    TODO(4, "Register the caller's signal, and allocate pinned memory for the output.");
}

Filter *filter_create(const FilterJob *job, float *signal, int gpus) {
    Filter *filter = (Filter *)calloc(1, sizeof(Filter));
    filter->job = job;
    filter->signal = signal;
    filter->gpus = gpus;
    filter->chunks = (Chunk *)calloc(gpus, sizeof(Chunk));
    open_streams(filter);
    split(filter);
    prepare_gpus(filter);
    pin_host_memory(filter);
    return filter;
}

__global__ void apply_weights(const float *signal, float *output, size_t count, int taps) {
    TODO(6, "Compute this thread's output, if it has one.");
}

const float *filter_run(Filter *filter) {
    TODO(5, "In each GPU's stream: copy in, launch, copy out, record. Do not wait.");

    TODO(7, "Wait for every GPU, in a loop of its own.");
    return filter->output;
}

void filter_destroy(Filter *filter) {
    TODO(8, "Release the buffers, streams and events, and unregister the signal.");
    free(filter->chunks);
    free(filter);
}
