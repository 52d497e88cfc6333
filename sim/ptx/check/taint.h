// Follows values that came from never-written memory through a kernel, to see whether they matter.
//
// A block runs at full speed until one of its threads loads such a value. From then on its warps
// are `tainted`: their registers and stacks have marks beside them, as shared memory always has,
// and each operation passes them on. A value matters if it decides a branch or an address, or
// leaves for the host.
#ifndef HALOLAB_SIM_PTX_CHECK_TAINT_H
#define HALOLAB_SIM_PTX_CHECK_TAINT_H

#include "sim/ptx/bytes/host_poison.h"
#include "sim/ptx/state/state.h"

// The mark of shared memory that nothing has written. It has no origin until it is loaded.
enum { MARK_NEVER_WRITTEN = MARK_COMPUTED };

static inline Taint *taint_of(const Frame *frame, uint32_t place) {
    return &frame->taints[place / REGISTER_UNIT];
}

// The marks of shared memory, and of a warp's stacks, lie behind them.
static inline Mark *stack_marks(const Warp *warp, const uint8_t *bytes) {
    return (Mark *)bytes + LANES * warp->stack_size;
}

static inline Mark *shared_marks(const Warp *warp, const uint8_t *bytes) {
    return (Mark *)bytes + warp->grid->shared_bytes;
}

static inline bool is_in_shared(const Warp *warp, const uint8_t *bytes) {
    return (uintptr_t)bytes - (uintptr_t)warp->block->shared < warp->grid->shared_bytes;
}

static inline bool any_marked(const Mark *marks, size_t length) {
    Mark any = 0;
    for (size_t i = 0; i < length; i++)
        any |= marks[i];
    return any;
}

static inline bool is_on_stack(const Warp *warp, const uint8_t *bytes) {
    return (uintptr_t)bytes - (uintptr_t)warp->stack < LANES * warp->stack_size;
}

void taint_start_block(const Grid *grid, Block *block);
// Stacks have marks only in a tainted warp, so new local variables are known by HOST_POISON.
void taint_start_frame(const Warp *warp, const Frame *frame);

Flow flow_of_form(const char *name);

// A tainted warp calls this before it runs each operation.
void taint_operation(Warp *warp, const Op *op);
// Reports it if any of the lanes has a marked value in the register.
void taint_matters(Warp *warp, const Op *op, Taint taint, u32 lanes, PtxUse use);

// taint_memory.c. A mark for `size` bytes, which are unsound only if all of them are: a wide load
// may take a struct's padding along.
Mark taint_load(Warp *warp, const Op *op, int lane, const uint8_t *bytes, size_t size);
void taint_store(Warp *warp, const Op *op, int lane, const uint8_t *bytes, size_t size, Mark mark);
void taint_lanes(Warp *warp, const Op *op, const uint8_t *bytes, size_t stride, int first,
                 int lanes);

typedef enum { ATOMIC_REPLACES, ATOMIC_CHANGES_BITS, ATOMIC_CALCULATES } AtomicEffect;

void taint_atomic(Warp *warp, const Op *op, int lane, const uint8_t *bytes, AtomicEffect effect);

// The mark for what a shuffle gets from a lane that takes no part in it.
Mark taint_absent_lane(Warp *warp, const Op *op, int lane, int source);
// And for a register that the lane has not set.
Mark taint_unset_variable(Warp *warp, const Op *op, int lane);

// Of `lanes` lanes from `first` on, whose bytes lie `stride` apart.
u32 lanes_at_unwritten(const Warp *warp, const Op *op, const uint8_t *bytes, size_t stride,
                       int first, int lanes);

// For an access by a warp that is not tainted.
bool loads_new_local(const Warp *warp, bool store, const uint8_t *bytes, size_t length);

static inline Mark lane_mark(Taint taint, int lane) {
    return taint.lanes >> lane & 1 ? taint.mark : 0;
}

static inline void set_lane_mark(Frame *frame, uint32_t place, int lane, Mark mark) {
    Taint *taint = taint_of(frame, place);
    taint->lanes &= ~(1U << lane);
    if (!mark || !place)
        return;
    *taint =
        (Taint){taint->lanes | 1U << lane, taint->lanes && taint->mark > mark ? taint->mark : mark};
    frame->has_taints = true;
}

// After a load or store by neighbouring lanes, of `length` bytes in all.
static inline __attribute__((always_inline)) void
follow_taint(Warp *warp, const Op *op, bool global, bool store, const uint8_t *bytes, size_t length,
             size_t stride, int first, int lanes) {
    PtxRegion *region = global ? op->site->region : NULL;
    u64 offset = region ? (uintptr_t)bytes - (uintptr_t)region->bytes : 0;
    if (!warp->tainted && region && offset < region->size) {
        if (store)
            return make_sound(&region->unwritten, offset, length);
        if (!has_unsound(&region->unwritten, offset, length))
            return;
    } else if (!warp->tainted) {
        if (!is_in_shared(warp, bytes)) {
            if (!loads_new_local(warp, store, bytes, length))
                return;
        } else if (store) {
            return (void)memset(shared_marks(warp, bytes), 0, length);
        } else if (!any_marked(shared_marks(warp, bytes), length)) {
            return;
        }
    }
    taint_lanes(warp, op, bytes, stride, first, lanes);
}

#endif
