#include "common/problems/convolution_problem.h"

#include "common/problems/random.h"

#include <math.h>

enum { FOR_WEIGHTS, FOR_SIGNALS };

FilterJob convolution_job(const Settings *settings) {
    FilterJob job = {.samples = (size_t)setting(settings, "samples"),
                     .taps = (int)setting(settings, "taps"),
                     .convolve = setting(settings, "convolve") != 0};
    Random random = random_for((uint64_t)setting(settings, "seed"), FOR_WEIGHTS);
    for (int k = 0; k < job.taps; k++) {
        float size = 0.25F + 0.75F * random_fraction(&random); // none is too small to be missed
        job.weights[k] = random_between(&random, 0, 1) ? size : -size;
    }
    return job;
}

void convolution_signal(const Settings *settings, int run, float *signal) {
    Random random = random_for((uint64_t)setting(settings, "seed"), FOR_SIGNALS + (uint64_t)run);
    for (size_t i = 0, samples = (size_t)setting(settings, "samples"); i < samples; i++)
        signal[i] = 2 * random_fraction(&random) - 1;
}

float convolution_output(const FilterJob *job, const float *signal, size_t index) {
    double sum = 0;
    for (int k = 0; k < job->taps; k++)
        sum += (double)job->weights[job->convolve ? job->taps - 1 - k : k] * signal[index + k];
    return (float)sum;
}

// Summing n products in any order errs by little more than n units of 2^-24 of the sum of their
// sizes, and the reference by 1.
double convolution_tolerance(const FilterJob *job) {
    double sizes = 0;
    for (int k = 0; k < job->taps; k++)
        sizes += fabsf(job->weights[k]);
    return (job->taps + 2) * 0x1p-24 * sizes;
}
