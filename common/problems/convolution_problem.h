// Drawing a filtering job from a seed, and doing it on the CPU.
#ifndef HALOLAB_PROBLEMS_CONVOLUTION_H
#define HALOLAB_PROBLEMS_CONVOLUTION_H

#include "common/include/convolution.h"
#include "common/problems/settings.h"

// The harness filters this many signals, one after another. It times the last.
enum { FILTER_RUNS = 2 };

// From seed, samples, taps and convolve.
FilterJob convolution_job(const Settings *settings);
// Random samples from -1 up to 1, different for each run.
void convolution_signal(const Settings *settings, int run, float *signal);

// One output, summed in double precision.
float convolution_output(const FilterJob *job, const float *signal, size_t index);

// How far an output of a correct answer may be from the reference, for such a signal.
double convolution_tolerance(const FilterJob *job);

#endif
