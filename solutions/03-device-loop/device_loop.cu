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
    // STEP 1: Delete this line, check again, and repair the two mistakes below.
    for (int gpu = 0; gpu < filter->gpus; gpu++) {
        Chunk *chunk = &filter->chunks[gpu];
        CUDA_CHECK(cudaSetDevice(gpu)); // the stream and the event will belong to it
        CUDA_CHECK(cudaStreamCreate(&chunk->stream));
        CUDA_CHECK(cudaEventCreate(&chunk->done));
        // INSTEAD
        // for (int gpu = 0; gpu < filter->gpus; gpu++)
        //     CUDA_CHECK(cudaStreamCreate(&filter->chunks[gpu].stream));
        // for (int gpu = 0; gpu < filter->gpus; gpu++) {
        //     Chunk *chunk = &filter->chunks[gpu];
        //     CUDA_CHECK(cudaEventCreate(&chunk->done));
        //     CUDA_CHECK(cudaSetDevice(gpu));
        // END
        warm_up<<<1, 1, 0, chunk->stream>>>();
        CUDA_CHECK(cudaGetLastError());
        // SOLUTION ONLY
        // INSTEAD
        // // Only to try the event out. Delete it once it works.
        // CUDA_CHECK(cudaEventRecord(chunk->done, chunk->stream));
        // END
    }
}

static void split(Filter *filter) {
    // STEP 2: Give every chunk its first output and its count, leaving none out.
    // Dividing last spreads the remainder: counts differ by at most one.
    size_t outputs = output_count(filter->job);
    for (int gpu = 0; gpu < filter->gpus; gpu++) {
        Chunk *chunk = &filter->chunks[gpu];
        chunk->first = outputs * gpu / filter->gpus;
        chunk->count = outputs * (gpu + 1) / filter->gpus - chunk->first;
    }
    // END
}

// SOLUTION ONLY
// A chunk's last output reaches taps - 1 samples into the next chunk.
static size_t signal_bytes(const Filter *filter, const Chunk *chunk) {
    return (chunk->count + filter->job->taps - 1) * sizeof(float);
}

// END
static void prepare_gpus(Filter *filter) {
    // STEP 3: On each GPU, allocate its chunk's two buffers and set the weights.
    // A convolution is a correlation with the weights reversed, so one kernel does both.
    const FilterJob *job = filter->job;
    float ordered[MOST_TAPS] = {};
    for (int k = 0; k < job->taps; k++)
        ordered[k] = job->weights[job->convolve ? job->taps - 1 - k : k];

    for (int gpu = 0; gpu < filter->gpus; gpu++) {
        Chunk *chunk = &filter->chunks[gpu];
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaMalloc(&chunk->signal, signal_bytes(filter, chunk)));
        CUDA_CHECK(cudaMalloc(&chunk->output, chunk->count * sizeof(float)));
        CUDA_CHECK(cudaMemcpyToSymbol(weights, ordered, sizeof ordered));
    }
    // END
}

static void pin_host_memory(Filter *filter) {
    // STEP 4: Register the caller's signal, and allocate pinned memory for the output.
    // In one piece: the chunks overlap, and no byte can be registered twice.
    size_t bytes = filter->job->samples * sizeof(float);
    CUDA_CHECK(cudaHostRegister(filter->signal, bytes, cudaHostRegisterPortable));
    CUDA_CHECK(cudaMallocHost(&filter->output, output_count(filter->job) * sizeof(float)));
    // END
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
    // STEP 6: Compute this thread's output, if it has one.
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    float sum = 0;
    for (int k = 0; k < taps; k++)
        sum += weights[k] * signal[i + k];
    output[i] = sum;
    // END
}

const float *filter_run(Filter *filter) {
    // STEP 5: In each GPU's stream: copy in, launch, copy out, record. Do not wait.
    const int threads = 256;
    for (int gpu = 0; gpu < filter->gpus; gpu++) {
        Chunk *chunk = &filter->chunks[gpu];
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaMemcpyAsync(chunk->signal, filter->signal + chunk->first,
                                   signal_bytes(filter, chunk), cudaMemcpyHostToDevice,
                                   chunk->stream));
        apply_weights<<<blocks_for(chunk->count, threads), threads, 0, chunk->stream>>>(
            chunk->signal, chunk->output, chunk->count, filter->job->taps);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpyAsync(filter->output + chunk->first, chunk->output,
                                   chunk->count * sizeof(float), cudaMemcpyDeviceToHost,
                                   chunk->stream));
        CUDA_CHECK(cudaEventRecord(chunk->done, chunk->stream));
    }
    // END

    // STEP 7: Wait for every GPU, in a loop of its own.
    // Any device may be current while the host waits for an event.
    for (int gpu = 0; gpu < filter->gpus; gpu++)
        CUDA_CHECK(cudaEventSynchronize(filter->chunks[gpu].done));
    // END
    return filter->output;
}

void filter_destroy(Filter *filter) {
    // STEP 8: Release the buffers, streams and events, and unregister the signal.
    for (int gpu = 0; gpu < filter->gpus; gpu++) {
        Chunk *chunk = &filter->chunks[gpu];
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaFree(chunk->signal));
        CUDA_CHECK(cudaFree(chunk->output));
        CUDA_CHECK(cudaEventDestroy(chunk->done));
        CUDA_CHECK(cudaStreamDestroy(chunk->stream));
    }
    CUDA_CHECK(cudaFreeHost(filter->output));
    CUDA_CHECK(cudaHostUnregister(filter->signal));
    // END
    free(filter->chunks);
    free(filter);
}
