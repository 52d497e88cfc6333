// The work in progress, and the speed that each piece of it gets.
//
// A GPU serves one process at a time. Its kernels take their shares of it by priority, and then in
// the order in which they came. A channel slows all that cross it equally, and what one of them
// cannot use goes to the others.
#ifndef HALOLAB_SIM_CLOCK_SHARING_H
#define HALOLAB_SIM_CLOCK_SHARING_H

#include "sim/clock/demand.h"

typedef struct Sharing Sharing;

Sharing *sharing_create(void);
void sharing_free(Sharing *sharing);

// A kernel that has to wait for its GPU is given a later `start`, and its `held_by`.
void sharing_add(Sharing *sharing, Operation *operation, const Demand *demand);

// Sets the speeds from `now` on. Returns when the next piece will end, or INFINITY.
double sharing_settle(Sharing *sharing, double now, double turn_seconds);

typedef struct {
    Operation *operation;
    int engine;
} Finished;

typedef LIST(Finished) FinishedList;

// Takes out the pieces that end at `now`. The list is valid until the next call.
const FinishedList *sharing_finish(Sharing *sharing, double now);

#endif
