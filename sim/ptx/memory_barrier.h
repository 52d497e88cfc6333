// mbarrier objects: barriers that live in shared memory, which cuda::barrier is made of.
#ifndef HALOLAB_SIM_PTX_MEMORY_BARRIER_H
#define HALOLAB_SIM_PTX_MEMORY_BARRIER_H

#include "sim/ptx/warp.h"

// Tells the barrier at a shared address that a copy has delivered `bytes`.
void memory_barrier_deliver(Warp *warp, const Op *op, int lane, u32 address, u32 bytes);

#endif
