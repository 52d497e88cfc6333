#ifndef HALOLAB_SIM_TRACE_BYTE_RANGE_H
#define HALOLAB_SIM_TRACE_BYTE_RANGE_H

#include "support/list.h"

#include <stdbool.h>
#include <stdint.h>

// `count` pieces of `length` bytes, `stride` apart.
typedef struct {
    uint64_t offset, length, stride, count;
} ByteRange;

typedef LIST(ByteRange) ByteRanges;

// Adds a piece that lies after the others, as part of the last range if it continues its pattern.
static inline void byte_ranges_add(ByteRanges *ranges, uint64_t offset, uint64_t length) {
    ByteRange *last = ranges->count ? &LAST(*ranges) : NULL;
    bool may_join = last && last->length == length && offset >= last->offset + length;
    if (may_join && last->count == 1)
        last->stride = offset - last->offset;
    if (may_join && offset == last->offset + last->count * last->stride)
        last->count++;
    else
        PUSH(*ranges, {.offset = offset, .length = length, .count = 1});
}

#endif
