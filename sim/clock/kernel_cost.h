// What a kernel costs its GPU, from what the interpreter counted.
#ifndef HALOLAB_SIM_CLOCK_KERNEL_COST_H
#define HALOLAB_SIM_CLOCK_KERNEL_COST_H

#include "sim/machine/machine.h"
#include "sim/trace/trace.h"

typedef struct {
    double local_bytes; // distinct ones, in the GPU's own or in managed memory
    double instructions, waited_cycles;
} KernelWork;

// `scale` is the machine's.
KernelCost kernel_cost(const Gpu *gpu, int scale, const KernelWork *work);

#endif
