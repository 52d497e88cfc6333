// The trace as Chrome trace-event JSON, which Perfetto opens.
#ifndef HALOLAB_SIM_TRACE_TIMELINE_H
#define HALOLAB_SIM_TRACE_TIMELINE_H

#include "sim/trace/reader.h"

#include <stdio.h>

// A row for each stream of each GPU, and for each host thread.
void timeline_write(const Traces *traces, FILE *file);

#endif
