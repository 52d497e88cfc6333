// Finds operations that touch the same bytes, one of them writing, with nothing sure to order them.
#ifndef HALOLAB_SIM_ANALYSIS_RACES_H
#define HALOLAB_SIM_ANALYSIS_RACES_H

#include "sim/analysis/walk.h"
#include "support/table.h"

// In order of gravity.
typedef enum {
    RACE_BUT_FOR_FREE, // only a wait that CUDA does not promise orders them
    RACE_POSSIBLE,     // what orders them is not known, or CUDA does not say
    RACE_CERTAIN,
} Certainty;

typedef struct {
    Access first, second; // in the program's order, if one thread made both calls
    uint64_t byte;        // the first that they share: a host address, or an offset on a device
    Certainty certainty;
    // The first is a transfer that was called before the second, but may not be complete.
    const OpenTransfer *open;
    bool needs_contested_event; // see contested_events.h
    bool needs_rival;           // see unsure_waits.h
} Race;

static inline bool in_one_thread(const Race *race) {
    const Operation *a = race->first.operation, *b = race->second.operation;
    return a->thread == b->thread && a->site.process == b->site.process;
}

typedef LIST(Race) Races;

// One race for each pair of places in the program that has any. Which one does not depend on how
// this run's threads were scheduled.
Races races_in(Trace *merged);
// Their operations stay valid until the walk is next used.
Races races_on_walk(Walk *walk, const Amendments *amendments);

// Negative if `a` is the better one to show.
int compare_races(const Race *a, const Race *b);

// The rest is in race_report.c. If there are none, these are the races that the run escaped by
// luck. A missing MPI_Win_sync goes straight to the trace's findings.
Races gravest_races(Walk *walk);
// Adds findings for them to a trace that has their operations. It takes the list.
void report_races(Trace *trace, Races races);
// Both, for a merged trace.
void find_races(Trace *trace);

#endif
