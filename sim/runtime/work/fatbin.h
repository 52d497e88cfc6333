// Finds the PTX text that nvcc has put in a program. Nothing else in the container is read.
#ifndef HALOLAB_SIM_RUNTIME_WORK_FATBIN_H
#define HALOLAB_SIM_RUNTIME_WORK_FATBIN_H

#include "support/list.h"

typedef LIST(char *) PtxTexts;

// One text for each source file: several if they were linked with -rdc, none if compressed. Each is
// the newest that a GPU of this capability, such as 86, can run, or else the oldest.
PtxTexts fatbin_texts(const void *wrapper, long capability);
// The newest architecture among those texts. As a capability, it picks the same ones.
long fatbin_target(const void *wrapper, long capability);

#endif
