// Finds the PTX text that nvcc has put in a program. Nothing else in the container is read.
#ifndef HALOLAB_SIM_RUNTIME_WORK_FATBIN_H
#define HALOLAB_SIM_RUNTIME_WORK_FATBIN_H

#include "sim/machine/architecture.h"
#include "support/list.h"

typedef struct {
    const char *start; // in the container
    size_t length;
} PtxText;

typedef LIST(PtxText) PtxTexts;

// One text for each source file: several if they were linked with -rdc, none if compressed. Each is
// the version that this GPU would load. If the build did not say, it is the newest that the GPU
// can run, or else the oldest.
PtxTexts fatbin_texts(const void *wrapper, const Architecture *gpu);

#endif
