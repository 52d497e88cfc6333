// Default streams, weights in global memory, and a rounded-up split whose empty chunks are skipped.
// It allocates as it enqueues.
#include "convolution.h"

#include "lab.h"

#include <algorithm>
#include <vector>

struct Filter {
    FilterJob job;
    float *signal, *output;
    std::vector<float *> memory; // weights, samples and outputs, on each GPU
};

static __global__ void filter_chunk(const float *weights, const float *signal, float *output,
                                    int count, int taps, bool convolve) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    output[i] = 0;
    for (int k = taps - 1; k >= 0; k--)
        output[i] += weights[k] * signal[convolve ? i + taps - 1 - k : i + k];
}

Filter *filter_create(const FilterJob *job, float *signal, int gpus) {
    Filter *filter = new Filter{*job, signal, NULL, std::vector<float *>(gpus)};
    CUDA_CHECK(cudaHostRegister(signal, job->samples * sizeof(float), cudaHostRegisterDefault));
    CUDA_CHECK(cudaHostAlloc(&filter->output, job->samples * sizeof(float), cudaHostAllocPortable));
    return filter;
}

const float *filter_run(Filter *filter) {
    const FilterJob &job = filter->job;
    int gpus = (int)filter->memory.size();
    size_t outputs = output_count(&job), most = blocks_for(outputs, gpus);
    for (int gpu = 0; gpu < gpus && gpu * most < outputs; gpu++) {
        size_t first = gpu * most, count = std::min(most, outputs - first);
        CUDA_CHECK(cudaSetDevice(gpu));
        float *&weights = filter->memory[gpu];
        if (!weights)
            CUDA_CHECK(cudaMalloc(&weights, 2 * (MOST_TAPS + most) * sizeof(float)));
        float *samples = weights + MOST_TAPS, *results = samples + most + MOST_TAPS;
        CUDA_CHECK(cudaMemcpy(weights, job.weights, sizeof job.weights, cudaMemcpyDefault));
        CUDA_CHECK(cudaMemcpyAsync(samples, filter->signal + first,
                                   (count + job.taps - 1) * sizeof(float), cudaMemcpyDefault));
        filter_chunk<<<blocks_for(count, 128), 128>>>(weights, samples, results, count, job.taps,
                                                      job.convolve);
        CUDA_CHECK(cudaMemcpyAsync(filter->output + first, results, count * sizeof(float),
                                   cudaMemcpyDefault));
    }
    for (int gpu = 0; gpu < gpus; gpu++) {
        CUDA_CHECK(cudaSetDevice(gpu));
        CUDA_CHECK(cudaDeviceSynchronize());
    }
    return filter->output;
}

void filter_destroy(Filter *filter) {
    for (float *memory : filter->memory)
        CUDA_CHECK(cudaFree(memory));
    CUDA_CHECK(cudaHostUnregister(filter->signal));
    CUDA_CHECK(cudaFreeHost(filter->output));
    delete filter;
}
