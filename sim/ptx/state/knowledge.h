// What the threads of a launch know of each other's accesses. check/synchronisation.h keeps it.
#ifndef HALOLAB_SIM_PTX_STATE_KNOWLEDGE_H
#define HALOLAB_SIM_PTX_STATE_KNOWLEDGE_H

#include "sim/ptx/state/history.h"
#include "sim/ptx/state/number_map.h"
#include "sim/ptx/state/vector_clock.h"

typedef enum { SCOPE_BLOCK, SCOPE_GRID, SCOPE_SYSTEM, SCOPES } Scope;

// NVSHMEM's fence and quiet: see sim/trace/completion.h.
typedef enum { BY_FENCE, BY_QUIET, SETTLINGS } Settling;

// What covers a thread's past: a fence of each Scope, each Settling, and for its reads a barrier.
enum { COVER_READS = SCOPES + SETTLINGS, COVERS };

static inline int cover_of(Settling by) {
    return SCOPES + (int)by;
}

typedef struct {
    VectorClock *past;            // the accesses that come before its next
    VectorClock *covered[COVERS]; // those that it knows such a call to have covered
    // After a relaxed read, and until a fence, a plain load may still find an old value in a cache.
    // It then follows only `acquired`, which is a part of `past`.
    VectorClock *acquired;
    bool has_glimpsed;
} Knowledge;

static inline VectorClock *past_for(const Knowledge *knowledge, bool plain_load) {
    return plain_load && knowledge->has_glimpsed ? knowledge->acquired : knowledge->past;
}

// Lanes of a warp that know the same, apart from their own accesses.
typedef struct {
    u32 lanes;
    Knowledge knowledge;
    u32 own_until[COVERS]; // each lane has covered its own accesses up to then as well, or 0
} LaneGroup;

// Empty until a lane knows something. From then on, each lane is in one.
typedef LIST(LaneGroup) LaneGroups;

// When the lanes of a warp last met.
typedef struct {
    u32 all;
    bool partly;         // some have met since
    u32 (*pairs)[LANES]; // if so: by the lane that knows, and the lane that it knows of
} MeetingTimes;

typedef struct {
    // A shuffle or vote orders no memory, but a read before it is over before a write after it.
    MeetingTimes for_writes, for_reads;
    LaneGroups groups;
    u32 absent;           // the lanes that a block's last warp lacks
    u64 last_strong_read; // its address, if the warp has made no other strong access since
} WarpSync;

// See check/volatile_locks.h.
typedef struct {
    u64 address, free_value; // the address is 0 for none
    AccessRecord taking;
} VolatileLock;

typedef struct {
    u32 time, last_barrier;
    bool has_knowledge, has_fenced;
    NumberMap signals; // by address: what its threads have passed on there, to each other
    VolatileLock held_lock;
    NumberMap freed_locks; // by address in shared memory: the store that last took each
} BlockSync;

void knowledge_join(Knowledge *knowledge, const Knowledge *other);
// The same, as a relaxed read does it, and what a fence makes of that.
void knowledge_glimpse(Knowledge *knowledge, const Knowledge *other);
void knowledge_acquire(Knowledge *knowledge);
void knowledge_copy(Knowledge *knowledge, const Knowledge *other);
void knowledge_clear(Knowledge *knowledge);

static inline const LaneGroup *group_of(const LaneGroups *groups, int lane) {
    static const LaneGroup ignorant = {.lanes = ALL_LANES};
    FOR_EACH (group, *groups)
        if (group->lanes >> lane & 1)
            return group;
    return &ignorant;
}

static inline bool has_covered(const LaneGroup *group, int cover) {
    return group->knowledge.covered[cover] || group->own_until[cover];
}

// Moves the first of the lanes, and the others of its group, from `*lanes` to a group of their own.
// Change that, and then give it back, so that it is merged with any that is the same.
LaneGroup *group_take(LaneGroups *groups, u32 *lanes);
void group_give_back(LaneGroups *groups, LaneGroup *group);
// Takes the lanes out of their groups. Add one for them afterwards.
void groups_remove(LaneGroups *groups, u32 lanes);

#endif
