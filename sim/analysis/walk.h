// Goes through a run's operations in order, as often as the checks ask: those of a merged trace, or
// those of a run that is too long to hold.
#ifndef HALOLAB_SIM_ANALYSIS_WALK_H
#define HALOLAB_SIM_ANALYSIS_WALK_H

#include "sim/analysis/access_index.h"
#include "sim/analysis/amendments.h"
#include "sim/analysis/census.h"
#include "sim/analysis/replay.h"

// An operation with what it names, or NULL: the job of a piece, the request that a wait completes,
// and the send that it has received, if the sender has freed that one's request.
typedef struct {
    const Operation *operation, *job, *request, *freed_send;
    Future future;
} WalkStep;

typedef struct Walk Walk;

typedef struct {
    void *state;
    void (*step)(void *state, WalkStep step); // or NULL
    // In a long run, after each window. Only the operations that it asks to hold stay valid.
    void (*sweep)(void *state, Walk *walk);
} Pass;

struct Walk {
    Trace *trace;
    Census census; // once it has been through
    bool has_census;
    Future *futures; // NULL in a long run, which has the rest
    Replay replay;
    Table blocks; // for surroundings.h
    size_t window;
};

Walk walk_of_trace(Trace *trace);
// The trace gives it the files. A window has about so many operations.
Walk walk_of_long_run(Trace *trace, size_t window);
void walk_free(Walk *walk);

// The pass sees the operations with the amendments, if there are any. What it holds stays valid
// until the next begins.
void walk_through(Walk *walk, Pass pass, const Amendments *amendments);

// One that the step in hand names.
const Operation *walk_operation(const Walk *walk, OperationId id);
// Whether the program's threads are ordered by means that the trace does not show.
bool walk_order_is_unknown(const Walk *walk);

// For sweeps.
IsAwaited walk_awaits;
Visitor walk_hold;

#endif
