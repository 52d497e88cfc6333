// What orders the accesses of a launch's threads: barriers, and fences followed by strong writes.
//
// Each block has a clock, which ticks when any of its threads synchronise. For the common barriers,
// those of a whole block or warp, it is enough to keep the time of the last. Anything else carries
// vector clocks. The lanes of a warp share one set, but what some of them have just acquired or
// fenced counts for the others only once they have met.
#ifndef HALOLAB_SIM_PTX_CHECK_SYNCHRONISATION_H
#define HALOLAB_SIM_PTX_CHECK_SYNCHRONISATION_H

#include "sim/ptx/state/state.h"

// Of the lanes `theirs` of an earlier access, those that are not sure to come before `lane`.
u32 unordered_lanes(const Warp *warp, int lane, const AccessRecord *earlier, u32 theirs);
// Whether it comes before every lane of the warp, by a barrier or by what the warp has acquired.
bool precedes_warp(const Warp *warp, const AccessRecord *earlier);

void sync_meeting(Warp *warp, u32 lanes, bool orders_writes);
void sync_whole_block(Block *block, const Grid *grid);

// Any other barrier collects what its threads know as they arrive, and tells those that waited.
void sync_arrive(Warp *warp, u32 lanes, Knowledge *barrier);
void sync_depart(Warp *warp, const Knowledge *barrier);
void knowledge_clear(Knowledge *knowledge);

// The same for an mbarrier, at an address in shared memory.
void sync_phase_arrive(Warp *warp, u32 lanes, u32 address);
void sync_phase_complete(Warp *warp, u32 address);
void sync_phase_depart(Warp *warp, u32 address);

void sync_fence(Warp *warp, Scope scope);
void sync_settle(Warp *warp, Settling by);
// A strong access to some bytes at a generic address.
void sync_signal(Warp *warp, u32 lanes, AccessKind kind, u64 address, u64 length);

// Call it before these lanes add to the warp's past.
void sync_inform(Warp *warp, u32 lanes);
// Those of the lanes whose past is only `common_past`.
static inline u32 uninformed_lanes(const Warp *warp, u32 lanes) {
    return warp->sync.informed ? lanes & ~warp->sync.informed : 0;
}
// Adds to the clock what a strong write by the active lanes passes on.
void add_fenced(Warp *warp, Scope scope, VectorClock **clock);

// For handoff.h: what a clock holds of a block, and of an access's lanes.
bool knows_of_block(const VectorClock *clock, u32 block);
u32 lanes_known(const VectorClock *clock, const AccessRecord *access);
// Keys that belong to no thread, for what has been learnt from outside the launch.
u64 key_of_news(u64 number);

void sync_reset_block(Block *block, const Grid *grid);
void sync_free(Grid *grid);

#endif
