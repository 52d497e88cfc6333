// Finds plain loads that an SM's cache may answer with an old value.
//
// A volatile or atomic read of a flag leaves that cache as it is, and only a fence or an acquire
// empties it. Programs that go without, as NVIDIA's own examples do, are right so long as the block
// has not loaded the sector before. So this keeps the sectors that each block has loaded.
#ifndef HALOLAB_SIM_PTX_CHECK_STALE_LOADS_H
#define HALOLAB_SIM_PTX_CHECK_STALE_LOADS_H

#include "sim/ptx/state/state.h"

// For any access to global memory, once the history has it.
void check_stale_load(Warp *warp, const Op *op, const StridedAccess *access);
void forget_loaded_sectors(Block *block);

#endif
