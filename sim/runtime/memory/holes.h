// Never-written bytes that MPI only moves, in a form that can go to another rank with them.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_HOLES_H
#define HALOLAB_SIM_RUNTIME_MEMORY_HOLES_H

#include "sim/runtime/memory/unwritten_values.h"
#include "sim/trace/byte_range.h"

// Their ranges travel after it.
typedef struct {
    uint64_t bytes;
    uint64_t digest; // the same where all the holes lie alike
    size_t range_bytes;
    bool has_others;        // from malloc, which host code may use as it likes
    UnwrittenSource source; // of the first
} HoleSummary;

// Offsets count the bytes of a call's pieces, as if those lay end to end. Starts as {0}.
typedef struct {
    HoleSummary summary;
    ByteRanges ranges;
} Holes;

// The stretches' offsets count from `start`. It puts them in order.
void holes_add(Holes *holes, uint64_t start, Stretches *stretches);

// From what has travelled. The caller frees the ranges.
static inline Holes holes_unpack(const HoleSummary *summary, const void *ranges) {
    size_t bytes = summary->range_bytes;
    ByteRange *items = bytes > 0 ? memcpy(allocate(bytes, 1), ranges, bytes) : NULL;
    return (Holes){*summary, {items, .count = bytes / sizeof *items}};
}

// Some bytes of another call's, which have been stored.
typedef struct {
    const Holes *holes;
    uint64_t from, to, size; // among that call's bytes, and among the receiver's
    const char *sender;      // such as "rank 0's MPI_Send"
    const PortableSite *place;
    bool are_put;      // so the call in progress has nothing to do with them
    bool are_combined; // so they no longer look unwritten
} Delivered;

// For the receiver's piece that has `size` bytes from `start` on.
void holes_leave(const Delivered *delivered, uint64_t start, LocatedBytes piece, size_t size);

#endif
