// Checks a run whose trace is too long to hold, to its end.
//
// The searches for races keep their state throughout, and so find exactly what they would in the
// whole. The other checks are given one window of operations after another, each with the earlier
// ones that it depends on.
#ifndef HALOLAB_SIM_ANALYSIS_LONG_RUN_H
#define HALOLAB_SIM_ANALYSIS_LONG_RUN_H

#include "sim/analysis/races.h"

enum { LONG_RUN_WINDOW = 1 << 15 };

// Reads the files of a merged trace again, and adds the findings that it lacks. The races go to
// `take_races`, with a trace that has their operations.
void check_long_run(Trace *trace, size_t window, void (*take_races)(Trace *, Races));

#endif
