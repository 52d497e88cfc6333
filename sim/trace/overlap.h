// Whether two sets of bytes have any in common.
#ifndef HALOLAB_SIM_TRACE_OVERLAP_H
#define HALOLAB_SIM_TRACE_OVERLAP_H

#include "sim/trace/trace.h"

#define NO_BYTE UINT64_MAX

static inline uint64_t range_end(ByteRange range) {
    return range.offset + range.stride * (range.count - 1) + range.length;
}

// The lowest byte that is in both, or NO_BYTE.
uint64_t first_common_byte(ByteRange a, ByteRange b);

// For two footprints in the same buffer.
bool footprints_overlap(const Footprint *a, const Footprint *b);

#endif
