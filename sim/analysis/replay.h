// Merges the operations in a run's files one at a time, and holds only those that are still wanted.
// They keep the ids that a merge of the whole would give them.
//
// A first reading of the files finds how often each operation is named by later ones. That takes
// two bytes an operation, and is all that grows with the length of the run.
#ifndef HALOLAB_SIM_ANALYSIS_REPLAY_H
#define HALOLAB_SIM_ANALYSIS_REPLAY_H

#include "sim/analysis/sure_order.h"

typedef struct {
    Operation operation;
    Future future;
    OperationId own_id;     // in its process
    uint32_t awaited;       // by this many operations that are still to come
    OperationId held_until; // for the caller
    bool is_old;            // it has been through replay_drop
    bool is_wanted;         // by the caller, at the next replay_drop
} Replayed;

typedef LIST(Replayed *) ReplayedList;

typedef struct {
    Trace *whole;
    ReplayedList held;     // in order
    bool order_is_unknown; // somewhere in the run
    struct ReplayedFile *files;
    int turn, turn_length;
    OperationId last_id;
} Replay;

// The trace has the run's buffers and files, and takes the operations' strings.
Replay replay_open(Trace *whole);
// Goes to the first operation, and drops all that it holds.
void replay_start(Replay *replay);
// NULL at the end.
Replayed *replay_next(Replay *replay);
// Its place in `held`, from 1; or 0 if it is not there.
size_t replay_place_of(const Replay *replay, OperationId id);
Replayed *replay_find(const Replay *replay, OperationId id);
// Frees the operations that are neither awaited nor wanted.
void replay_drop(Replay *replay);
void replay_close(Replay *replay);

#endif
