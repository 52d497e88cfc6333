// What keeps a kernel from starting though its turn in its stream has come. CUDA promises no order
// by either, so they show only where they end in a deadlock.
//
// CUDA loads a kernel when it is first named, and the load waits for its GPU's earlier work. And
// blocks that poll keep their places, so enough of them leave no room.
#ifndef HALOLAB_SIM_RUNTIME_WORK_ADMISSION_H
#define HALOLAB_SIM_RUNTIME_WORK_ADMISSION_H

#include "sim/runtime/work/launch.h"

void kernel_load(Kernel *kernel, const Device *device);
// After each of a launch's slices.
void note_waiting_blocks(const Launch *launch, unsigned blocks);

bool may_start(const Launch *launch);
// For one that may not.
void explain_delay(const Launch *launch, Blockage *blockage);

#endif
