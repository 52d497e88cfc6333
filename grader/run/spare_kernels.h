// Finds the kernels of a whole program that add nothing to its result, such as a warm-up or a timed
// copy. It follows the data backwards, from whatever leaves a GPU.
#ifndef HALOLAB_GRADER_RUN_SPARE_KERNELS_H
#define HALOLAB_GRADER_RUN_SPARE_KERNELS_H

#include "sim/trace/reader.h"

// A flag for each operation's id, for the caller to free. NULL if it cannot tell.
bool *find_spare_kernels(const Trace *trace);

static inline bool is_spare(const bool *spare, const Operation *operation) {
    return spare && spare[operation->id];
}

#endif
