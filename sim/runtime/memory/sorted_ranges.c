#include "sim/runtime/memory/sorted_ranges.h"

#include "sim/trace/overlap.h"

ByteRanges ranges_between(const ByteRanges *ranges, uint64_t low, uint64_t high) {
    if (ranges->count == 0 || high <= ranges->items[0].offset || low >= range_end(LAST(*ranges)))
        return (ByteRanges){0};
    size_t first = COUNT_WHILE(range, *ranges, range_end(*range) <= low),
           end = COUNT_WHILE(range, *ranges, range->offset < high);
    return (ByteRanges){ranges->items + first, .count = end > first ? end - first : 0};
}

Stretches pieces_between(const ByteRanges *ranges, uint64_t low, uint64_t high) {
    Stretches found = {0};
    ByteRanges near = ranges_between(ranges, low, high);
    FOR_EACH (range, near) {
        uint64_t i =
            range->count > 1 && low > range->offset ? (low - range->offset) / range->stride : 0;
        for (uint64_t at; i < range->count && (at = range->offset + i * range->stride) < high;
             i++) {
            uint64_t start = at > low ? at : low,
                     end = at + range->length < high ? at + range->length : high;
            if (start < end)
                PUSH(found, {start - low, end - start, 0});
        }
    }
    return found;
}
