// Cuts a kernel's accesses to global memory into pieces, so that a flag can order some of them
// before or after work outside the kernel, and no others.
//
// Each access is logged with its thread, and with what that thread has learnt from outside. A
// release takes from the log whatever its thread's fence covers. Nothing outside runs until the
// kernel parks or ends, so releases wait until then, and a counter that every block adds to makes
// only one.
#ifndef HALOLAB_SIM_PTX_CHECK_HANDOFF_H
#define HALOLAB_SIM_PTX_CHECK_HANDOFF_H

#include "sim/ptx/state/state.h"

void handoff_start(Grid *grid);
void handoff_access(Warp *warp, const Op *op, const StridedAccess *access);
// An atomic has changed those bytes. One that only polls them releases nothing.
void handoff_update(Warp *warp, const Op *op, int lane, const uint8_t *bytes);
// A lane reads a flag, by other means than an instruction.
void handoff_acquire(Warp *warp, int lane, PtxFlag flag);
// A lane's call leaves a transfer open. The running lanes' call is a fence or a quiet.
void handoff_open(Warp *warp, const Op *op, int lane, const PtxTransfer *transfer);
void handoff_name_signal(Warp *warp, int lane, u64 address);
void handoff_settle(Warp *warp, Settling by);
void handoff_end_block(Grid *grid, const Block *block);
// Tells the caller of the releases so far.
void handoff_publish(Grid *grid);
// And of all the other accesses.
void handoff_finish(Grid *grid);

#endif
