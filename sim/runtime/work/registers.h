// How far a kernel's registers limit its blocks. PTX does not say how many it needs, so ptxas is
// asked. That takes a while, and is left out where the threads are too few to run out.
#ifndef HALOLAB_SIM_RUNTIME_WORK_REGISTERS_H
#define HALOLAB_SIM_RUNTIME_WORK_REGISTERS_H

#include "sim/runtime/work/module.h"

// Before a launch that needs so many blocks on one multiprocessor.
void registers_count_for(Kernel *kernel, const Device *device, double blocks, double threads);
// Before the program is told of the kernel's limits for such blocks, which must then stay as they
// are.
void registers_settle(Kernel *kernel, const Device *device, double threads);

// Of a thread. Where they have not been counted, it is a number that sets no limit.
int registers_of(const Kernel *kernel, const Device *device);
// On one multiprocessor.
int warps_with_registers(int registers);

#endif
