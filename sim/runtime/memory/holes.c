#include "sim/runtime/memory/holes.h"

#include "sim/runtime/memory/backing.h"
#include "sim/runtime/memory/sorted_ranges.h"
#include "sim/runtime/memory/unwritten_on_host.h"

#include <string.h>

static int by_offset(const void *a, const void *b) {
    uint64_t first = ((const Stretch *)a)->offset, second = ((const Stretch *)b)->offset;
    return (first > second) - (first < second);
}

void holes_add(Holes *holes, uint64_t start, Stretches *stretches) {
    if (stretches->count == 0)
        return;
    qsort(stretches->items, stretches->count, sizeof(Stretch), by_offset);
    HoleSummary *summary = &holes->summary;
    if (summary->bytes == 0)
        summary->source = source_of_mark(stretches->items[0].mark);
    FOR_EACH (stretch, *stretches) {
        summary->bytes += stretch->length;
        summary->digest =
            summary->digest * 1099511628211U + ((start + stretch->offset) << 32) + summary->bytes;
        byte_ranges_add(&holes->ranges, start + stretch->offset, stretch->length);
    }
    summary->range_bytes = holes->ranges.count * sizeof(ByteRange);
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

void holes_leave(const Delivered *delivered, uint64_t start, LocatedBytes piece, size_t size) {
    uint64_t low = larger(start, delivered->to),
             high = smaller(start + size, delivered->to + delivered->size);
    if (low >= high)
        return;
    uint64_t first = delivered->from + (low - delivered->to);
    Stretches stretches = pieces_between(&delivered->holes->ranges, first, first + (high - low));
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
                                                          &delivered->holes->summary.source);
        leave_unsound(piece, *stretch);
    }
    LIST_FREE(stretches);
}
