// Sections, and the chunks of a dynamic or guided loop, could go to whichever thread is free. Here
// they are dealt out in rounds, one to each thread, which is the same on every run. The first round
// begins at thread 1, and each further one a thread later. That shows up code which takes chunk i
// to run on thread i, or chunks i and i + n to run on one thread of n.
#ifndef HALOLAB_SIM_RUNTIME_HOST_DEALING_H
#define HALOLAB_SIM_RUNTIME_HOST_DEALING_H

#include "sim/runtime/host/interpose.h"

#include <stdbool.h>

// A loop as libgomp is told of it, and how far one thread has come. Signed values wrap round.
typedef struct {
    Word start, end, step;
    Word iterations, chunk; // no chunk means no loop
    Word round;
} Deal;

Deal deal_of_loop(bool rises, bool is_empty, Word start, Word end, Word step, Word chunk);
// The thread's next chunk, from `*start` up to `*end`. False, and no loop, once there is none.
bool deal_next(Deal *deal, Word thread, Word threads, Word *start, Word *end);

#endif
