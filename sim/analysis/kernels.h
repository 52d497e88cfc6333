// Tells the program's own kernels, and their own memory, from the rest of a merged trace.
#ifndef HALOLAB_SIM_ANALYSIS_KERNELS_H
#define HALOLAB_SIM_ANALYSIS_KERNELS_H

#include "sim/trace/reader.h"

// NCCL's and NVSHMEM's calls run as kernels too, but they compute nothing of the result.
static inline bool is_programs_kernel(const Operation *operation) {
    return operation->kind == OPERATION_KERNEL && operation->library == LIBRARY_NONE;
}

// Whether the buffer is its rank's, in the memory of the operation's GPU.
static inline bool is_own(const Operation *operation, const Buffer *buffer) {
    return on_device(buffer->kind) && buffer->device == operation->device &&
           buffer->rank == operation->rank;
}

// A kernel has been given the work of its pieces, so whoever adds work up leaves those out.
static inline bool is_piece_of_kernel(const Trace *trace, const Operation *operation) {
    return operation->job && trace->operations.items[operation->job - 1].kind == OPERATION_KERNEL;
}

#endif
