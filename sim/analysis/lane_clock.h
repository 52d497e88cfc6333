// A vector clock: for each lane, the latest operation that is sure to be over. It holds only the
// lanes that it knows of, since a program may have thousands that never meet. Starts as {0}.
#ifndef HALOLAB_SIM_ANALYSIS_LANE_CLOCK_H
#define HALOLAB_SIM_ANALYSIS_LANE_CLOCK_H

#include "sim/trace/trace.h"

typedef struct {
    int lane;
    OperationId id;
} Tick;

typedef LIST(Tick) Clock; // in the order of the lanes

// Where the lane is, or belongs.
static inline size_t clock_place(const Clock *clock, int lane) {
    if ((size_t)lane < clock->count && clock->items[lane].lane == lane) // as in most clocks
        return (size_t)lane;
    return COUNT_WHILE(each, *clock, each->lane < lane);
}

static inline OperationId clock_at(const Clock *clock, int lane) {
    size_t place = clock_place(clock, lane);
    return place < clock->count && clock->items[place].lane == lane ? clock->items[place].id : 0;
}

static inline bool clock_holds(const Clock *clock, Tick tick) {
    return clock_at(clock, tick.lane) >= tick.id;
}

void clock_set(Clock *clock, int lane, OperationId id);
void clock_join(Clock *clock, const Clock *other);
void clock_intersect(Clock *clock, const Clock *other);

#endif
