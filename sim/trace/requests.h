// Sends and receives that were posted, and never waited for.
#ifndef HALOLAB_SIM_TRACE_REQUESTS_H
#define HALOLAB_SIM_TRACE_REQUESTS_H

#include "sim/trace/reader.h"

// Adds a finding to a merged trace for the first, if the run was not cut short.
void find_unfinished_request(Trace *trace);

#endif
