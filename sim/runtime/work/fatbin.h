// Finds the PTX text that nvcc has put in a program. Beside it, only the options for ptxas are
// read.
#ifndef HALOLAB_SIM_RUNTIME_WORK_FATBIN_H
#define HALOLAB_SIM_RUNTIME_WORK_FATBIN_H

#include "sim/machine/architecture.h"
#include "support/list.h"
#include "support/text.h"

typedef struct {
    const char *start; // in the container
    size_t length;
    const char *before; // what lies between the previous text and this one starts here
} PtxText;

typedef LIST(PtxText) PtxTexts;

// One text for each source file: several if they were linked with -rdc, none if compressed. Each is
// the version that this GPU would load. If the build did not say, it is the newest that the GPU
// can run, or else the oldest.
PtxTexts fatbin_texts(const void *wrapper, const Architecture *gpu);

// What ptxas would make a kernel from.
typedef struct {
    PtxText text;
    Phrase target;       // such as "sm_90a"
    const char *options; // with spaces between
} KernelSource;

KernelSource fatbin_source_of(const void *wrapper, const Architecture *gpu, const char *symbol);

#endif
