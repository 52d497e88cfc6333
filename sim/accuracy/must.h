// Ends a measuring program at the first CUDA call that fails.
#ifndef HALOLAB_SIM_ACCURACY_MUST_H
#define HALOLAB_SIM_ACCURACY_MUST_H

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(...) must_succeed((__VA_ARGS__), #__VA_ARGS__)

static inline void must_succeed(cudaError_t result, const char *call) {
    if (result == cudaSuccess)
        return;
    fprintf(stderr, "%s failed: %s\n", call, cudaGetErrorString(result));
    exit(1);
}

#endif
