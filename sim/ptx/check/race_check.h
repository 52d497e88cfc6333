// This folder watches a kernel as it runs: for races, skipped barriers, never-written values and
// uncoalesced accesses. It changes nothing that a thread computes.
//
// This file finds races between the threads of a launch, in shared and global memory.
//
// A plain write races with another thread's access to the same bytes, unless synchronisation.h
// orders the two or both store the same value. A few other pairs race too: see the traits in
// program.h. Each line that writes is reported once.
#ifndef HALOLAB_SIM_PTX_CHECK_RACE_CHECK_H
#define HALOLAB_SIM_PTX_CHECK_RACE_CHECK_H

#include "sim/ptx/state/state.h"

// The generic address of bytes that `op` was given, or 0 if they cannot be raced for.
static inline u64 watched_address(const Warp *warp, const Op *op, const uint8_t *bytes) {
    u64 offset = (uintptr_t)bytes - (uintptr_t)warp->block->shared;
    if (offset < warp->grid->watched_shared_bytes)
        return window_of(SPACE_SHARED) + offset;
    const PtxRegion *region = op->site->region;
    if (!region || !region->watched)
        return 0;
    offset = (uintptr_t)bytes - (uintptr_t)region->bytes;
    return offset < region->size ? region->base + offset : 0;
}

// An access by `lanes` lanes from `first` on, whose bytes lie `stride` apart, at a generic address.
// The scalars are there for speed: a struct would go through memory. A store has been made, and
// the grid has its bytes before and after.
typedef void RunCheck(Warp *warp, const Op *op, u64 address, u32 stride, int first, int lanes);
RunCheck check_load, check_store;

void check_atomic(Warp *warp, const Op *op, int lane, const uint8_t *bytes);
// For cp.async, whose pieces are not all of its operation's size. `stored` is NULL for a read.
void check_piece(Warp *warp, const Op *op, int lane, const uint8_t *bytes, const uint8_t *stored,
                 u32 length);

#endif
