// What the measures share: picking a phase's operations, and counting their bytes.
#ifndef HALOLAB_GRADER_SCOPE_H
#define HALOLAB_GRADER_SCOPE_H

#include "grader/measures/measures.h"
#include "sim/analysis/kernels.h"

typedef LIST(const Operation *) Operations;

// Of every kind and every rank, in an order that agrees with what each comes after. A whole
// program's spare kernels are left out.
Operations operations_in(const Scope *scope);

// How many bytes of one footprint count towards a measure.
typedef double Counter(const Operation *operation, const Footprint *footprint,
                       const Buffer *buffer);

double count_in(const Trace *trace, const Operation *operation, Counter *counter);
// Over the whole scope. The culprit is the operation with the most.
Measurement add_up(const Scope *scope, Counter *counter);

static inline double bytes_if(bool counts, const Footprint *footprint) {
    return counts ? (double)footprint->bytes : 0;
}

// A number for its GPU that is unique over all nodes.
static inline int gpu_of(const Operation *operation) {
    return operation->node * MOST_GPUS + operation->device;
}

Counter written_by_kernels, written_on_own_gpu, written_by_threads;
Counter copied_by_host, copied_directly, delivered_by_nccl;

#endif
