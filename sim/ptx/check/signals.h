// What threads pass on to each other at an address: by a flag, a counter, a lock or an mbarrier.
#ifndef HALOLAB_SIM_PTX_CHECK_SIGNALS_H
#define HALOLAB_SIM_PTX_CHECK_SIGNALS_H

#include "sim/ptx/state/state.h"

// A strong access by each of the lanes, to the same bytes at a generic address.
void sync_signal(Warp *warp, const Op *op, u32 lanes, AccessKind kind, u64 address, u64 length);

// The word no longer passes anything on.
void signal_forget(Warp *warp, u64 address);

// For an mbarrier, at an address in shared memory.
void sync_phase_arrive(Warp *warp, u32 lanes, u32 address);
void sync_phase_complete(Warp *warp, u32 address);
void sync_phase_depart(Warp *warp, u32 lanes, u32 address);

void signals_clear(NumberMap *signals);

#endif
