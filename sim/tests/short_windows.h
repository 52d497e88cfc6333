// Holds the check of long runs to the oracles too.
#ifndef HALOLAB_SIM_TESTS_SHORT_WINDOWS_H
#define HALOLAB_SIM_TESTS_SHORT_WINDOWS_H

#include "sim/analysis/races.h"

// Fails unless a check of the trace's files in short windows finds the races that it has as a
// whole.
void expect_same_races_in_windows(Trace *trace, const Races *races);
// The same for the races that it escaped by luck, of which it must have some or none.
void expect_same_luck_in_windows(Trace *trace, bool has_any);

#endif
