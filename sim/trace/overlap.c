#include "sim/trace/overlap.h"

// The first piece that ends after `byte`, counting on past the range's last.
static uint64_t piece_reaching(ByteRange range, uint64_t byte) {
    uint64_t first_end = range.offset + range.length;
    return byte < first_end ? 0 : range.count > 1 ? (byte - first_end) / range.stride + 1 : 1;
}

uint64_t first_common_byte(ByteRange a, ByteRange b) {
    // With one stride the pattern repeats, so two pieces that miss show that all do.
    int tries = 0;
    for (uint64_t piece = piece_reaching(a, b.offset); piece < a.count; tries++) {
        uint64_t start = a.offset + piece * a.stride, other = piece_reaching(b, start);
        if (other >= b.count || (a.stride == b.stride && tries == 2))
            break;
        uint64_t other_start = b.offset + other * b.stride;
        if (other_start < start + a.length)
            return other_start > start ? other_start : start;
        piece = piece_reaching(a, other_start);
    }
    return NO_BYTE;
}

bool footprints_overlap(const Footprint *a, const Footprint *b) {
    FOR_EACH (one, a->ranges)
        FOR_EACH (other, b->ranges)
            if (first_common_byte(*one, *other) != NO_BYTE)
                return true;
    return false;
}
