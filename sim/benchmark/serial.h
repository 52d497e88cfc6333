// The yardstick: one step of the stencil in plain serial C.
#ifndef HALOLAB_SIM_BENCHMARK_SERIAL_H
#define HALOLAB_SIM_BENCHMARK_SERIAL_H

#include "diffusion.h"

#ifdef __cplusplus
extern "C" {
#endif

void serial_step(const float *in, float *out, Problem problem);

#ifdef __cplusplus
}
#endif

#endif
