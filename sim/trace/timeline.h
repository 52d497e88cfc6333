// The trace as Chrome trace-event JSON, which Perfetto opens.
#ifndef HALOLAB_SIM_TRACE_TIMELINE_H
#define HALOLAB_SIM_TRACE_TIMELINE_H

#include "sim/trace/reader.h"

#include <stdio.h>

// Of a merged trace. A row for each stream of each GPU, and for each host thread.
void timeline_write(const Trace *trace, FILE *file);

#endif
