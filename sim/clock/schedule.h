// Plays a merged trace on a machine, one event after another, with all of its contention.
#ifndef HALOLAB_SIM_CLOCK_SCHEDULE_H
#define HALOLAB_SIM_CLOCK_SCHEDULE_H

#include "sim/machine/machine.h"
#include "sim/trace/reader.h"

// Replaces the live clock's times: each operation's `called`, `start`, `end` and `held_by`, and the
// trace's `seconds`. Where luck ordered two threads' calls, the schedule may order them the other
// way. So `held_by` can be a later id, and an operation can start before one in its `after`.
void schedule_trace(Trace *trace, const Machine *machine);

#endif
