#ifndef HALOLAB_SIM_TRACE_BYTE_RANGE_H
#define HALOLAB_SIM_TRACE_BYTE_RANGE_H

#include "support/list.h"

#include <stdint.h>

// `count` pieces of `length` bytes, `stride` apart.
typedef struct {
    uint64_t offset, length, stride, count;
} ByteRange;

typedef LIST(ByteRange) ByteRanges;

#endif
