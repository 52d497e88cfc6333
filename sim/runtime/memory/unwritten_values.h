// Follows values that come from memory which nothing has written, as copies, fills and MPI move
// them. sim/ptx/check/taint.h follows them through kernels.
//
// A value that was computed from one is a mistake as soon as it reaches the host. One that was only
// moved, such as a buffer's padding, is a mistake once host code reads it (unwritten_on_host.h).
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_UNWRITTEN_VALUES_H
#define HALOLAB_SIM_RUNTIME_MEMORY_UNWRITTEN_VALUES_H

#include "sim/runtime/memory/unwritten_origins.h"

bool follows_unwritten_values(void);

// For each allocation, as it is made and as it is freed.
void follow_allocation(Allocation *allocation);
void follow_free(Allocation *allocation);

// Some bytes that the call in progress uses. `allocation` is NULL for pageable memory.
typedef struct {
    Allocation *allocation;
    uint8_t *bytes;
} LocatedBytes;

void follow_copy(LocatedBytes to, LocatedBytes from, size_t size);
void follow_fill(LocatedBytes to, size_t size);
// Returns the unwritten bytes among them, with offsets from the first byte.
Stretches follow_send(LocatedBytes from, size_t size);
void leave_unsound(LocatedBytes to, Stretch stretch);
// By host code's memcpy.
void follow_host_move(void *to, LocatedBytes from, size_t size);

// Host code at `site` is about to read words of HOST_POISON from the allocation.
void follow_host_read(Allocation *allocation, const void *address, size_t size, Site site);

#endif
