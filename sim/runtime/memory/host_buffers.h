// What host code has done to pinned and managed buffers. A thread reports that without the lock of
// the CUDA calls, so it is kept apart from the allocations until a call asks.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_HOST_BUFFERS_H
#define HALOLAB_SIM_RUNTIME_MEMORY_HOST_BUFFERS_H

#include "sim/runtime/memory/allocation.h"

static inline bool is_host_buffer(const Allocation *allocation) {
    return allocation->buffer.kind == MEMORY_PINNED || allocation->buffer.kind == MEMORY_MANAGED ||
           allocation->buffer.kind == MEMORY_REGISTERED;
}

void host_buffers_add(const Allocation *allocation);
void host_buffers_remove(const Allocation *allocation);
bool host_buffers_exist(void);
bool host_buffers_hold(const void *address);

// For each footprint of host code.
void host_buffers_note(const Footprint *footprint);

// Makes sound what host code has written since the last call.
void host_buffers_settle(Allocation *allocation);
// For managed memory: what host code has read or written since the last call. The caller frees it.
ByteRanges host_buffers_take_used(const Allocation *allocation);

#endif
