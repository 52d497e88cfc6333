// Finds two operations that touch the same bytes, one of them writing, with nothing to order them.
#ifndef HALOLAB_SIM_TRACE_RACES_H
#define HALOLAB_SIM_TRACE_RACES_H

#include "sim/trace/reader.h"

enum { MOST_OPERATIONS_FOR_RACES = 1 << 15 };

// Adds a finding to a merged trace for the first race. It does not look if the trace is longer than
// the limit, or has a thread whose order with the others is unknown.
void find_race(Trace *trace);

bool ranges_overlap(ByteRange a, ByteRange b);
// For two footprints in the same buffer.
bool footprints_overlap(const Footprint *a, const Footprint *b);

#endif
