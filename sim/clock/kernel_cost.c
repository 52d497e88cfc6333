#include "sim/clock/kernel_cost.h"

#include <math.h>

enum { SCHEDULERS_PER_MULTIPROCESSOR = 4 };

KernelCost kernel_cost(const Gpu *gpu, int scale, const KernelWork *work) {
    double cycles =
        work->instructions * scale / gpu->multiprocessors / SCHEDULERS_PER_MULTIPROCESSOR;
    double memory = work->local_bytes * scale / gpu->memory_rate;
    return (KernelCost){fmax(memory, fmax(cycles, work->waited_cycles) / gpu->clock_hz), 1};
}
