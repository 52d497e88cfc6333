// Which slice each allocation belongs to, and each slice's share of its GPU's memory.
#ifndef HALOLAB_SLICES_MEMORY_H
#define HALOLAB_SLICES_MEMORY_H

#include "layout.h"

// The slice whose device memory holds `pointer`. Empty for host and managed memory.
DeviceSet memory_home(const void *pointer);

// For allocators of device memory: ask whether there is room, allocate, then note the result.
cudaError_t memory_check_room(int device, size_t bytes);
void memory_note(int device, void *pointer, size_t bytes);

// Call before freeing: once freed, the address may go to another thread.
void memory_forget(void *pointer);

// Frees everything that was allocated or registered on `device`.
void memory_reset(int device);

static inline struct cudaMemLocation physical_location(struct cudaMemLocation location) {
    if (location.type == cudaMemLocationTypeDevice)
        location.id = gpu_of(location.id);
    return location;
}

#endif
