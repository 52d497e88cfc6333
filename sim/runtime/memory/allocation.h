// This folder is what is known of each buffer: its addresses, the bytes behind it, and which of
// them nothing has written. work/allocator.h makes and frees buffers.
//
// All memory that CUDA knows of is in one address space. Device memory has addresses that the host
// cannot use; address_map.h finds an allocation by its address.
#ifndef HALOLAB_SIM_RUNTIME_MEMORY_ALLOCATION_H
#define HALOLAB_SIM_RUNTIME_MEMORY_ALLOCATION_H

#include "sim/ptx/program/interface.h"
#include "sim/trace/trace.h"
#include "support/text.h"

// A GPU maps memory in pages of this size, and notices nothing wrong inside one.
enum { GPU_PAGE_BYTES = 2 << 20 };

typedef struct {
    uint64_t start, end;
} Span;

// See stored_reals.h.
typedef struct {
    unsigned size; // of each, or 0 if none are known
    ByteRanges written;
    PtxLine line;
} StoredReals;

typedef struct {
    Buffer buffer;
    Span territory;                    // the addresses that it keeps to itself
    PtxRegion region;                  // holds the bytes
    unsigned flags;                    // cudaHostAlloc's
    bool permanent;                    // a variable: the program cannot free it
    struct Pool *pool;                 // if it is from one
    struct ConstantVariable *constant; // for a __constant__ variable that has not been set
    struct SharedBuffer *shared;       // if its bytes are in the commons: see work/sharing.h
    int opened, opened_on;             // by cudaIpcOpenMemHandle: how often, and on which GPU
    struct FlagTable *flags_released, *shared_flags; // see work/flags.h
    bool is_symmetric; // in NVSHMEM's heap, so it carries atomics from any GPU
    StoredReals reals;
    bool read_mostly;
    int preferred_location;
    bool in_launch;   // the kernel in progress has used it
    int parked_users; // kernels that have used it, and will go on
    bool freed, forgotten;
    Site freed_at;
} Allocation;

static inline void *allocation_pointer(const Allocation *allocation) {
    return (void *)(uintptr_t)allocation->buffer.address;
}

static inline Allocation *allocation_of(PtxRegion *region) {
    return (Allocation *)((char *)region - offsetof(Allocation, region));
}

// "a buffer of 4 KiB on GPU 1"
Phrase describe_allocation(const Allocation *allocation);

#endif
