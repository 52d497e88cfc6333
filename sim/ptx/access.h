// Finds the bytes behind a memory instruction's addresses.
//
// Neighbouring lanes mostly use consecutive addresses, or the same one. Such a run of lanes takes
// one check of its bounds, and one entry in the record of bytes touched.
#ifndef HALOLAB_SIM_PTX_ACCESS_H
#define HALOLAB_SIM_PTX_ACCESS_H

#include "sim/ptx/traffic.h"
#include "sim/ptx/warp.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

static inline bool has_wide_addresses(Space space) {
    return space <= SPACE_CONST;
}

// The address of an operation made by emit_at.
static inline u64 operand_address(const Op *op, const Warp *warp, int lane) {
    bool wide = has_wide_addresses((Space)op->space);
    u64 address = get_lane(warp->frame->registers + op->in[0], wide, lane) + (u64)op->value;
    return wide ? address : (u32)address;
}

static inline void reach_extend(PtxReach *reach, u64 offset, u64 length) {
    if (offset < reach->start)
        reach->start = offset;
    if (offset + length > reach->end)
        reach->end = offset + length;
}

// The loop for loads or stores of `count` elements of `size` bytes.
Handler *access_handler(bool store, Space space, size_t size, size_t count);

// The bytes for one lane, whatever the space, after every check. A bad access is reported, and
// either stops the launch or is given bytes that belong to nobody.
uint8_t *access_lane(Warp *warp, const Op *op, int lane, Space space, u64 address, size_t size,
                     bool write);

// As access_lane, in the space that `op` names. Adds an access to global memory to `request`.
uint8_t *access_counted(Warp *warp, const Op *op, int lane, u64 address, size_t size,
                        Request *request);

typedef struct {
    const char *name;
    Type type;
    u64 (*combine)(u64 old, u64 b, u64 c, bool in_global_memory);
} Atomic;

// By what follows the opcode, as in ".add.f32".
const Atomic *atomic_named(const char *name);
Handler run_atomic;

#endif
