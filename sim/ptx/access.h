// Finds the bytes behind a memory instruction's addresses.
//
// Neighbouring lanes mostly use consecutive addresses, or the same one. Such a run of lanes takes
// one check of its bounds, and one entry in the record of bytes touched.
#ifndef HALOLAB_SIM_PTX_ACCESS_H
#define HALOLAB_SIM_PTX_ACCESS_H

#include "sim/ptx/warp.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { SECTOR_BYTES = 32 };

static inline bool has_wide_addresses(Space space) {
    return space <= SPACE_CONST;
}

// The loop for loads or stores of `count` elements of `size` bytes.
Handler *access_handler(bool store, Space space, size_t size, size_t count);

// The bytes for one lane, whatever the space, after every check. A bad access is reported, and
// either stops the launch or is given bytes that belong to nobody.
uint8_t *access_lane(Warp *warp, const Op *op, int lane, Space space, u64 address, size_t size,
                     bool write);

// Adds an access to global memory to the instruction's traffic. `previous` is
// the last sector that this warp's request has counted.
ALWAYS_INLINE void count_traffic(Site *site, u64 address, u64 size, u64 *previous) {
    u64 first = address / SECTOR_BYTES, last = (address + size - 1) / SECTOR_BYTES;
    site->traffic.bytes += size;
    site->traffic.sectors += last - first + (first != *previous);
    *previous = last;
}

typedef struct {
    const char *name;
    Type type;
    u64 (*combine)(u64 old, u64 b, u64 c, bool in_global_memory);
} Atomic;

// By what follows the opcode, as in ".add.f32".
const Atomic *atomic_named(const char *name);
Handler run_atomic;

#endif
