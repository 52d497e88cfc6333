// Explains the races and divergent barriers that the interpreter finds inside a kernel. Hardware
// lets both pass, so the kernel goes on.
#ifndef HALOLAB_SIM_RUNTIME_WORK_KERNEL_RACES_H
#define HALOLAB_SIM_RUNTIME_WORK_KERNEL_RACES_H

#include "sim/runtime/work/launch.h"

// PtxHost's race and divergent_barrier.
void report_kernel_race(void *launch, const PtxRace *race);
void report_divergent_barrier(void *launch, const PtxThread *one, const PtxThread *other,
                              bool skips);

void report_early_use(void *context, const PtxEarlyUse *use);
void report_assumed_mask(void *context, const PtxThread *where);

#endif
