// What a run has that calls for a further check. Most have nothing, and are spared those.
#ifndef HALOLAB_SIM_ANALYSIS_CENSUS_H
#define HALOLAB_SIM_ANALYSIS_CENSUS_H

#include "sim/trace/trace.h"
#include "support/table.h"

// One stream's signals to one word.
typedef struct {
    int rank, stream;
    FlagPlace word;
    size_t signals;
} SignalCount;

// Starts as {0}.
typedef struct {
    Table signal_counts;
    Table recorders; // of each event: the first
    bool has_event_of_two_streams, uses_shared_window;
} Census;

void census_add(Census *census, const Operation *operation);
void census_free(Census *census);

static inline bool is_new_signal(const SignalUse *use) {
    return use->kind != SIGNAL_AWAITED && !use->is_repeat;
}

// The value for an event, in a table of events.
void *event_entry(Table *events, const Operation *operation, const QueueUse *use, size_t size);

// Whether it is a load, a store or an atomic of host code, in a shared window of MPI's.
bool is_in_shared_window(const Operation *operation, const Footprint *footprint);

#endif
