// Green contexts: disjoint sets of one GPU's multiprocessors (CUDA 12.4 on).
//
// They serve only to create streams, whose kernels then stay on that set. None is left current,
// because a green context may be current to only one thread at a time.
#ifndef HALOLAB_SLICES_GREEN_H
#define HALOLAB_SLICES_GREEN_H

#include "wrap.h"

typedef struct CUctx_st GreenContext;

// Cuts `gpu` into `count` equal parts and returns the multiprocessors in each. Returns 0 if the
// toolkit, the driver or the GPU cannot.
int green_split(int gpu, int count, GreenContext *parts[]);

// Calls must not overlap.
cudaError_t green_create_stream(GreenContext *part, cudaStream_t *stream, unsigned flags,
                                int priority);

#endif
