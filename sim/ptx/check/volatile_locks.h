// Finds locks that are taken by a wait and a store, with no atomic. A thread reads that a word is
// free, stores to it, and later puts the old value back. Another that reads that value could have
// read it the first time, and gone in too, unless it is sure to follow the store.
#ifndef HALOLAB_SIM_PTX_CHECK_VOLATILE_LOCKS_H
#define HALOLAB_SIM_PTX_CHECK_VOLATILE_LOCKS_H

#include "sim/ptx/state/state.h"

// For each strong access, at a generic address.
void note_possible_lock(Warp *warp, const Op *op, AccessKind kind, u64 address, int first,
                        int lanes);

// Those of the lanes for which what they read at the address could be from before a store to it.
u32 lanes_that_may_barge(const Warp *warp, u32 lanes, u64 address);

#endif
