#include "sim/runtime/memory/holes.h"

#include "sim/runtime/memory/backing.h"
#include "sim/runtime/memory/unwritten_on_host.h"

#include <string.h>

void holes_add(Holes *holes, uint64_t start, const Stretches *stretches) {
    if (stretches->count == 0)
        return;
    if (holes->bytes == 0)
        holes->source = source_of_mark(stretches->items[0].mark);
    ByteRanges ranges = {0};
    for (size_t i = 0; i < holes->count; i++)
        PUSH(ranges, holes->ranges[i]);
    FOR_EACH (stretch, *stretches) {
        holes->bytes += stretch->length;
        holes->digest += (start + stretch->offset + 1) * 1099511628211U * holes->bytes;
        if (ranges.count <= MOST_HOLE_RANGES)
            byte_ranges_add(&ranges, start + stretch->offset, stretch->length);
    }
    holes->count = ranges.count < MOST_HOLE_RANGES ? ranges.count : MOST_HOLE_RANGES;
    for (size_t i = 0; i < holes->count; i++)
        holes->ranges[i] = ranges.items[i];
    LIST_FREE(ranges);
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// Those from `low` up to `high`, with offsets from `low`.
static Stretches holes_between(const Holes *holes, uint64_t low, uint64_t high) {
    Stretches found = {0};
    for (const ByteRange *range = holes->ranges; range < holes->ranges + holes->count; range++) {
        uint64_t skipped =
            range->count > 1 && low > range->offset ? (low - range->offset) / range->stride : 0;
        for (uint64_t i = skipped; i < range->count && range->offset + i * range->stride < high;
             i++) {
            uint64_t at = range->offset + i * range->stride;
            uint64_t start = larger(at, low), end = smaller(at + range->length, high);
            if (start < end)
                PUSH(found, {start - low, end - start, 0});
        }
    }
    return found;
}

void holes_leave(const Delivered *delivered, uint64_t start, LocatedBytes piece, size_t size) {
    uint64_t low = larger(start, delivered->to),
             high = smaller(start + size, delivered->to + delivered->size);
    if (low >= high)
        return;
    uint64_t first = delivered->from + (low - delivered->to);
    Stretches stretches = holes_between(delivered->holes, first, first + (high - low));
    piece.bytes += low - start;
    Mark mark = 0;
    FOR_EACH (stretch, stretches) {
        uint8_t *bytes = piece.bytes + stretch->offset;
        if (delivered->are_combined)
            memset(bytes, POISON, stretch->length);
        // A datatype may take its pieces in any order, which the value then gives away.
        if (!looks_unwritten(bytes, stretch->length))
            continue;
        stretch->mark = mark = mark ? mark
                                    : mark_for_other_rank(delivered->sender, delivered->place,
                                                          &delivered->holes->source);
        leave_unsound(piece, *stretch);
    }
    LIST_FREE(stretches);
}
