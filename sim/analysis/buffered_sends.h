// A buffered send keeps its place in the attached buffer until it has been received, for all that
// its sender can know. So all those that may be unreceived at once must fit.
#ifndef HALOLAB_SIM_ANALYSIS_BUFFERED_SENDS_H
#define HALOLAB_SIM_ANALYSIS_BUFFERED_SENDS_H

#include "sim/trace/reader.h"

// Adds a finding to a merged trace for the lowest rank that overfills its buffer with sends that
// are later than `since`.
void find_full_attached_buffers(Trace *trace, OperationId since);

#endif
