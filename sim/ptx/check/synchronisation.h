// What orders the accesses of a launch's threads: barriers, and fences followed by strong writes.
//
// Each block has a clock, which ticks when any of its threads synchronise. For the common barriers,
// those of a whole block or warp, it is enough to keep the time of the last. Anything else carries
// vector clocks. Lanes of a warp that know the same share one set, and most warps have one or two.
#ifndef HALOLAB_SIM_PTX_CHECK_SYNCHRONISATION_H
#define HALOLAB_SIM_PTX_CHECK_SYNCHRONISATION_H

#include "sim/ptx/state/state.h"

// Of the lanes `theirs` of an earlier access, those that are not sure to come before `lane`.
u32 unordered_lanes(const Warp *warp, int lane, const AccessRecord *earlier, u32 theirs,
                    bool plain_load);
// Whether it comes before every lane of the warp, by a barrier or by what the warp has acquired.
bool precedes_warp(const Warp *warp, const AccessRecord *earlier, bool plain_load);

// The lanes meet those that their masks name. The ones at a __syncwarp order their writes too.
void sync_meetings(Warp *warp, u32 lanes, const u32 *masks, u32 at_barriers);
void sync_whole_block(Block *block, const Grid *grid);

// Any other barrier collects what its threads know as they arrive, and tells those that waited.
void sync_arrive(Warp *warp, u32 lanes, Knowledge *barrier);
void sync_depart(Warp *warp, u32 lanes, const Knowledge *barrier, bool glimpses);

// By the running lanes.
void sync_acquire_glimpsed(Warp *warp);
void sync_fence(Warp *warp, Scope scope);
void sync_settle(Warp *warp, Settling by);

static inline VectorClock *past_of(const Warp *warp, int lane) {
    return group_of(&warp->sync.groups, lane)->knowledge.past;
}

// What the lanes know to have been covered by a fence of some Scope, or by cover_of a Settling.
bool any_has_covered(const Warp *warp, u32 lanes, int cover);
void add_covered(const Warp *warp, u32 lanes, int cover, VectorClock **clock);
// If the clock has one time for all of the warp's lanes, it keeps that as the warp's. It is then
// smaller.
void fold_lanes(const Warp *warp, VectorClock **clock);
void add_reads_before_barrier(const Block *block, VectorClock **clock);
// For the access of one lane.
bool is_covered(const Warp *warp, int lane, int cover, const AccessRecord *access);

// Whether the clock holds the access by way of its whole warp or block.
bool has_whole_warp(const VectorClock *past, const AccessRecord *earlier);

// For handoff.h: what a clock holds of a block, and of an access's lanes.
bool knows_of_block(const VectorClock *clock, u32 block);
u32 lanes_known(const VectorClock *clock, const AccessRecord *access);
// Keys that belong to no thread, for what has been learnt from outside the launch.
u64 key_of_news(u64 number);

void sync_reset_block(Block *block, const Grid *grid);
void sync_free(Grid *grid);

#endif
