// MPI may make a send wait for its receive. The simulator never does, and asks afterwards whether
// the run could have finished if every send had.
#ifndef HALOLAB_SIM_TRACE_BUFFERING_H
#define HALOLAB_SIM_TRACE_BUFFERING_H

#include "sim/trace/reader.h"

// Adds a finding to a merged trace if not.
void find_needed_buffering(Trace *trace);

#endif
