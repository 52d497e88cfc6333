// Never-written device bytes that a copy has brought to the host. They are harmless, as padding is,
// until host code reads them.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_UNWRITTEN_ON_HOST_H
#define HALOLAB_SIM_RUNTIME_MEMORY_UNWRITTEN_ON_HOST_H

#include "sim/ptx/bytes/unwritten.h"
#include "sim/trace/trace.h"

// The call in progress has brought these.
void unwritten_on_host_add(const void *start, size_t size, Mark mark);
// Forgets all that came with any of these bytes.
void unwritten_on_host_forget(ByteRange range);
// Host code has written these.
void unwritten_on_host_note_write(ByteRange range);

// Whether the bytes have the value that new memory of some kind has.
bool looks_unwritten(const void *start, size_t size);
// With offsets from `start`.
Stretches unwritten_on_host_within(const void *start, size_t size);

extern int unwritten_arrival_count;

static inline bool unwritten_on_host_exists(void) {
    return __atomic_load_n(&unwritten_arrival_count, __ATOMIC_RELAXED) > 0;
}

// Whether any of the bytes came so.
bool unwritten_on_host_meets(const void *start, size_t size);
// Whether all of the bytes are such, as far as the writes that have been noted tell.
bool unwritten_on_host_holds(const void *start, size_t size);
// One instruction of host code has read the footprint, `size` bytes at a time.
void unwritten_on_host_check(const Footprint *footprint, size_t size);

#endif
