// Finds operations that touch the same bytes, one of them writing, with nothing sure to order them.
#ifndef HALOLAB_SIM_ANALYSIS_RACES_H
#define HALOLAB_SIM_ANALYSIS_RACES_H

#include "sim/analysis/access_index.h"
#include "sim/analysis/sure_order.h"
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

// One race for each pair of places in the program that has any, in a merged trace. Which one does
// not depend on how this run's threads were scheduled.
Races races_in(const Trace *trace);

// The same search, fed one operation at a time. It keeps pointers to them.
typedef struct RaceSearch RaceSearch;

// What an operation names, or NULL: the job of a piece, the request that a wait completes, and the
// send that it has received, if the sender has freed that one's request.
typedef struct {
    const Operation *operation, *job, *request, *freed_send;
    Future future;
} RaceStep;

// It puts a Race in `found` for each pair of places, which `origins` tells apart. The trace gives
// it only the buffers. With RACE_BUT_FOR_FREE, the waits that CUDA does not promise order nothing.
RaceSearch *race_search_create(const Trace *trace, Certainty certainty, Table *found,
                               Table *origins);
void race_search_step(RaceSearch *search, RaceStep step);
// Drops what it no longer needs, and visits the accesses that it still does.
void race_search_sweep(RaceSearch *search, IsAwaited *is_awaited, Visitor *visit, void *context);
void race_search_free(RaceSearch *search);

// Negative if `a` is the better one to show.
int compare_races(const Race *a, const Race *b);

// Adds findings for them to the trace (race_report.c).
void find_races(Trace *trace);
// The same for races that are known, and lie in the trace. It takes the list.
void report_races(Trace *trace, Races races);

#endif
