// All memory that CUDA knows of, in one address space. Device memory has addresses that the host
// cannot use, far apart and not soon reused, so that a stray pointer names the buffer it came from.
#ifndef HALOLAB_SIM_RUNTIME_ALLOCATION_H
#define HALOLAB_SIM_RUNTIME_ALLOCATION_H

#include "sim/ptx/ptx.h"
#include "sim/runtime/device.h"
#include "support/text.h"

// A GPU maps memory in pages of this size, and notices nothing wrong inside one.
enum { GPU_PAGE_BYTES = 2 << 20 };

typedef struct {
    Buffer buffer;
    PtxRegion region; // holds the bytes
    unsigned flags;   // cudaHostAlloc's
    bool permanent;   // a variable: the program cannot free it
    bool read_mostly;
    int preferred_location;
    bool in_launch; // the kernel in progress has used it
    bool freed;
    Site freed_at;
} Allocation;

// NULL if there is no room.
Allocation *allocation_create(MemoryKind kind, Device *device, uint64_t size);
// Takes the program's own memory as pinned.
Allocation *allocation_register(void *bytes, uint64_t size);
// The struct stays valid for some time, to explain later uses.
void allocation_free(Allocation *allocation);
void allocations_free_all(const Device *device);

// The live allocation that holds the address, or one that overlaps the range.
Allocation *allocation_at(const void *pointer);
Allocation *allocation_overlapping(uint64_t address, uint64_t size);
// The allocation, live or lately freed, that a bad address most likely belongs to.
const Allocation *allocation_near(uint64_t address);
bool is_device_address(uint64_t address);

static inline void *allocation_pointer(const Allocation *allocation) {
    return (void *)(uintptr_t)allocation->buffer.address;
}

// Whether kernels on the device may use it.
bool can_reach(const Device *device, const Allocation *allocation);

// "a buffer of 4 KiB on GPU 1"
Phrase describe_allocation(const Allocation *allocation);

#endif
