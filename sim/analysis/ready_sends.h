// A ready send is right only if its receive is sure to have been posted.
#ifndef HALOLAB_SIM_ANALYSIS_READY_SENDS_H
#define HALOLAB_SIM_ANALYSIS_READY_SENDS_H

#include "sim/trace/reader.h"

// For the receives that are posted after the operation `since`.
void find_early_ready_sends(Trace *trace, OperationId since);

#endif
