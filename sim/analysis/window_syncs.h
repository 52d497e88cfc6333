// A barrier or a message orders two ranks, but MPI promises that one sees the other's stores to a
// shared window only if each also synchronises the window: one before, and the other after.
#ifndef HALOLAB_SIM_ANALYSIS_WINDOW_SYNCS_H
#define HALOLAB_SIM_ANALYSIS_WINDOW_SYNCS_H

#include "sim/analysis/walk.h"

// For a run with no race: adds a warning for the first two accesses that lack that.
void find_missing_window_sync(Walk *walk);

#endif
