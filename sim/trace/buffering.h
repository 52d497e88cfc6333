// MPI may make a send wait for its receive. The simulator does so only for synchronous ones, and
// asks afterwards whether the run could have finished if every send had waited.
#ifndef HALOLAB_SIM_TRACE_BUFFERING_H
#define HALOLAB_SIM_TRACE_BUFFERING_H

#include "sim/trace/reader.h"

// The names of operations that nothing follows. Each says something about its thread's next one:
// that a collective may wait for these ranks too, or that a receive or probe takes any source.
#define MAY_WAIT_FOR "may wait for"
#define FROM_ANY_RANK "from any rank"

// Adds a finding to a merged trace for each place where it could not.
void find_needed_buffering(Trace *trace);

#endif
