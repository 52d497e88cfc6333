#include "sim/ptx/exec/special_registers.h"

#include "sim/ptx/state/state.h"
#include "support/text.h"

#define SPECIAL(name, value)                                                                       \
    static u64 name(UNUSED Warp *warp, UNUSED int lane, UNUSED int axis) {                         \
        return (value);                                                                            \
    }
SPECIAL(block_size, warp->grid->launch->block[axis])
SPECIAL(grid_size, warp->grid->launch->grid[axis])
SPECIAL(lane_number, (u64)lane)
SPECIAL(warp_number, warp->index)
SPECIAL(warp_slots, 64)
SPECIAL(multiprocessor, warp->block->index[0] % warp->grid->launch->multiprocessors)
SPECIAL(multiprocessors, warp->grid->launch->multiprocessors)
SPECIAL(lanes_equal, 1ULL << lane)
SPECIAL(lanes_below, (1ULL << lane) - 1)
SPECIAL(lanes_up_to, (2ULL << lane) - 1)
SPECIAL(lanes_from, ~0ULL << lane)
SPECIAL(lanes_above, ~1ULL << lane)
SPECIAL(dynamic_shared_size, warp->grid->launch->dynamic_shared_bytes)
SPECIAL(total_shared_size, warp->grid->shared_bytes)

static u64 workspace_half(Warp *warp, UNUSED int lane, int axis) {
    warp->grid->lacks_workspace = !warp->grid->launch->grid_workspace;
    return warp->grid->launch->grid_workspace >> 32 * axis;
}

// Each look moves the clock on by a share of the wait so far, so that a kernel that waits for a
// billion cycles is done in a few thousand looks. A wait for memory starts again at any change.
// After a day it stops: the kernel will never give up, and may be deadlocked.
static u64 clock_cycles(Warp *warp, int lane, UNUSED int axis) {
    const u64 day = 1ULL << 47;
    if (lane == 0 && warp->polled && warp->progress_at_clock != warp->grid->progress)
        warp->wait_began = warp->waited_cycles;
    warp->progress_at_clock = warp->grid->progress;
    if (warp->waited_cycles - warp->wait_began > day)
        return warp->wait_began + day;
    if (lane == 0) {
        warp->grid->has_read_clock = true;
        bool stands_still = warp->polled && warp->grid->launch->is_patient;
        if (!stands_still)
            warp->waited_cycles += 32 + (warp->waited_cycles - warp->wait_began) / 256;
        warp->grid->idle_turns = 0; // a loop that watches the clock can end by itself
    }
    return warp->waited_cycles;
}

static const SpecialRegister SPECIALS[] = {
    {"%ntid.x", block_size, 0, false, true},
    {"%ntid.y", block_size, 1, false, true},
    {"%ntid.z", block_size, 2, false, true},
    {"%nctaid.x", grid_size, 0, false, true},
    {"%nctaid.y", grid_size, 1, false, true},
    {"%nctaid.z", grid_size, 2, false, true},
    {"%laneid", lane_number, 0, false, true},
    {"%warpid", warp_number, 0, false, false},
    {"%nwarpid", warp_slots, 0, false, true},
    {"%smid", multiprocessor, 0, false, false},
    {"%nsmid", multiprocessors, 0, false, true},
    {"%lanemask_eq", lanes_equal, 0, false, true},
    {"%lanemask_lt", lanes_below, 0, false, true},
    {"%lanemask_le", lanes_up_to, 0, false, true},
    {"%lanemask_ge", lanes_from, 0, false, true},
    {"%lanemask_gt", lanes_above, 0, false, true},
    {"%dynamic_smem_size", dynamic_shared_size, 0, false, true},
    {"%total_smem_size", total_shared_size, 0, false, true},
    {"%envreg1", workspace_half, 1, false, true}, // where cooperative groups look for it
    {"%envreg2", workspace_half, 0, false, true},
    {"%clock", clock_cycles, 0, false, false},
    {"%clock64", clock_cycles, 0, true, false},
    {"%globaltimer", clock_cycles, 0, true, false},
    {"%globaltimer_lo", clock_cycles, 0, false, false},
};

const SpecialRegister *special_named(const char *name) {
    for (const SpecialRegister *special = SPECIALS; special < SPECIALS + COUNT_OF(SPECIALS);
         special++)
        if (equal(special->name, name))
            return special;
    return NULL;
}

const Op *run_special(HANDLER) {
    const SpecialRegister *special = op->detail;
    FOR_LANES (lane)
        set_lane(out, special->wide, lane, special->read(warp, lane, special->axis));
    return op + 1;
}
