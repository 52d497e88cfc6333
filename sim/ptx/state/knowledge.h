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
    Knowledge knowledge;
} WarpSync;

typedef struct {
    u32 time, last_barrier;
    bool has_knowledge, has_fenced;
    NumberMap signals; // by address: what its threads have passed on there, to each other
} BlockSync;

#endif
