#include "sim/ptx/exec/mbarrier.h"

#include "sim/ptx/check/pending_copies.h"
#include "sim/ptx/check/race_check.h"
#include "sim/ptx/check/signals.h"
#include "sim/ptx/exec/access.h"

// PTX leaves the layout open. The token of an arrival is the state just before it.
typedef union {
    u64 bits;
    struct {
        u64 phase : 1, expected : 20, pending : 21, bytes : 22;
    };
} MbarrierState;

static MbarrierState *state_at(Warp *warp, const Op *op, int lane, StateSpace space, u64 address) {
    return (MbarrierState *)access_lane(warp, op, lane, space, address, sizeof(MbarrierState),
                                        true);
}

static MbarrierState *state_of(Warp *warp, const Op *op, int lane) {
    return state_at(warp, op, lane, (StateSpace)op->space, operand_address(op, warp, lane));
}

// Both a shared address and its generic form end in the offset.
static u32 offset_of(const Warp *warp, const Op *op, int lane) {
    return (u32)operand_address(op, warp, lane);
}

// The running lanes that name the same barrier as `lane`.
static u32 lanes_with(const Warp *warp, const Op *op, int lane) {
    u32 same = 0;
    FOR_LANES_IN (other, warp->active)
        same |= (u32)(offset_of(warp, op, other) == offset_of(warp, op, lane)) << other;
    return same;
}

static void settle(Warp *warp, MbarrierState *state, u32 address) {
    if (state->pending == 0 && state->bytes == 0) {
        sync_phase_complete(warp, address);
        state->phase ^= 1;
        state->pending = state->expected;
    }
    warp->grid->progress++;
}

void mbarrier_deliver(Warp *warp, const Op *op, int lane, u32 address, u32 bytes) {
    MbarrierState *state = state_at(warp, op, lane, SPACE_SHARED, address);
    state->bytes -= bytes;
    sync_phase_arrive(warp, 1U << lane, address);
    settle(warp, state, address);
}

// Setting one up counts as a plain write, and each arrival as a read.
static void check_set_up(Warp *warp, const Op *op, int lane, const MbarrierState *fresh) {
    const uint8_t *bytes = (const uint8_t *)state_of(warp, op, lane);
    if ((uintptr_t)bytes - (uintptr_t)warp->block->shared < warp->grid->watched_shared_bytes)
        check_piece(warp, op, lane, bytes, (const uint8_t *)fresh, sizeof *fresh);
}

const Op *run_mbarrier_update(HANDLER) {
    MbarrierAction action = (MbarrierAction)op->count;
    for (u32 left = action == MBARRIER_INIT ? 0 : warp->active, same; left; left &= ~same) {
        same = lanes_with(warp, op, first_lane(left));
        check_set_up(warp, op, first_lane(left), NULL);
        sync_phase_arrive(warp, same, offset_of(warp, op, first_lane(left)));
    }
    FOR_LANES_IN (lane, warp->active) {
        MbarrierState *state = state_of(warp, op, lane);
        u32 count = INPUT(u32, 1)[lane], bytes = INPUT(u32, 2)[lane];
        set_lane(out, true, lane, state->bits);
        if (action == MBARRIER_INIT) {
            MbarrierState fresh = {.expected = count, .pending = count};
            check_set_up(warp, op, lane, &fresh);
            *state = fresh;
            warp->grid->orders_in_part = true;
            continue;
        }
        state->bytes += action == MBARRIER_COMPLETE_TX ? -bytes : bytes;
        state->expected -= action == MBARRIER_ARRIVE_DROP ? count : 0;
        state->pending -= count;
        settle(warp, state, offset_of(warp, op, lane));
    }
    return op + 1;
}

// The phase is the lowest bit of a token, and of a parity.
const Op *run_mbarrier_test(HANDLER) {
    for (u32 left = warp->active, same; left; left &= ~same) {
        u32 passed = 0;
        same = lanes_with(warp, op, first_lane(left));
        FOR_LANES_IN (lane, same) {
            bool complete = state_of(warp, op, lane)->phase != (INPUT(u32, 1)[lane] & 1);
            passed |= (u32)complete << lane;
        }
        if (passed) {
            sync_phase_depart(warp, passed, offset_of(warp, op, first_lane(left)));
            copies_note_phase(warp);
        }
        FOR_LANES_IN (lane, same)
            set_lane(out, false, lane, passed >> lane & 1 ? UINT32_MAX : 0);
        warp->yields |= passed != same;
    }
    return op + 1;
}
