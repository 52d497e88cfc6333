// A wait for a signal follows those that ended it on this run. But signals may overtake each other,
// so a later one, a rival, can end it in their place unless something holds that one back until
// the wait is over. The wait then guarantees only what its rivals bring too.
#ifndef HALOLAB_SIM_ANALYSIS_UNSURE_WAITS_H
#define HALOLAB_SIM_ANALYSIS_UNSURE_WAITS_H

#include "sim/analysis/races.h"

// For a run with no other race: those that a rival lets happen.
Races races_behind_unsure_waits(Walk *walk);

#endif
