// Looks up bytes in ranges of which each lies wholly before the next.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_SORTED_RANGES_H
#define HALOLAB_SIM_RUNTIME_MEMORY_SORTED_RANGES_H

#include "sim/ptx/bytes/unwritten.h"
#include "sim/trace/byte_range.h"

// Those that may have bytes from `low` up to `high`. It is a part of the same list.
ByteRanges ranges_between(const ByteRanges *ranges, uint64_t low, uint64_t high);
// Those bytes, with offsets from `low` and no marks.
Stretches pieces_between(const ByteRanges *ranges, uint64_t low, uint64_t high);

#endif
