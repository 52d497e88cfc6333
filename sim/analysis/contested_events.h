// A wait for an event follows its latest record. If another thread records it again in no order
// with the wait, the wait may get that record instead, and miss the work before the first.
#ifndef HALOLAB_SIM_ANALYSIS_CONTESTED_EVENTS_H
#define HALOLAB_SIM_ANALYSIS_CONTESTED_EVENTS_H

#include "sim/analysis/races.h"

// For a run with no other race: those that only such waits prevent. They are possible ones, since
// the other record may follow the same work.
Races races_but_for_contested_events(Walk *walk);

#endif
