// What the threads of a launch know of each other's accesses. check/synchronisation.h keeps it.
#ifndef HALOLAB_SIM_PTX_STATE_KNOWLEDGE_H
#define HALOLAB_SIM_PTX_STATE_KNOWLEDGE_H

#include "sim/ptx/state/number_map.h"
#include "sim/ptx/state/vector_clock.h"

typedef enum { SCOPE_BLOCK, SCOPE_GRID, SCOPE_SYSTEM, SCOPES } Scope;

// NVSHMEM's fence and quiet: see sim/trace/completion.h.
typedef enum { BY_FENCE, BY_QUIET, SETTLINGS } Settling;

typedef struct {
    VectorClock *past;               // the accesses that come before its next
    VectorClock *fenced[SCOPES];     // those that a strong write of its own passes on
    VectorClock *settled[SETTLINGS]; // those that it knows such a call to have covered
} Knowledge;

// When the lanes of a warp last met.
typedef struct {
    u32 all;
    bool partly;         // some have met since
    u32 (*pairs)[LANES]; // if so: by the lane that knows, and the lane that it knows of
} MeetingTimes;

typedef struct {
    // A shuffle or vote orders no memory, but a read before it is over before a write after it.
    MeetingTimes for_writes, for_reads;
    Knowledge knowledge; // of all its lanes together
    // The lanes that have acquired something since the warp last met, or have met one that has, and
    // the past of the others. Without any, all have the warp's.
    u32 informed;
    VectorClock *common_past;
    // The lanes that have fenced since any last met, when, and what had been fenced before.
    u32 fencers, fenced_at;
    VectorClock *fenced_before[SCOPES];
} WarpSync;

typedef struct {
    u32 time, last_barrier;
    bool has_knowledge, has_fenced;
    NumberMap signals; // by address: what its threads have passed on there, to each other
} BlockSync;

#endif
