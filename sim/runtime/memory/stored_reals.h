// Device memory has no declared type. But where a kernel has stored the results of its arithmetic,
// it is known to hold floats or doubles, until anything else writes to the buffer.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_STORED_REALS_H
#define HALOLAB_SIM_RUNTIME_MEMORY_STORED_REALS_H

#include "sim/runtime/memory/allocation.h"

// After each launch that has used the buffer, with the footprints that it has left there.
void stored_reals_note_launch(Allocation *allocation, const Operation *launch,
                              size_t first_footprint);

static inline void stored_reals_forget(Allocation *allocation) {
    allocation->reals.size = 0;
}

// The call in progress takes the bytes at `pointer` for a floating-point type of `size` bytes. If
// it only moves them, it may mean them as so many words.
void stored_reals_check(const void *pointer, size_t size, const char *type, bool reduces);

#endif
