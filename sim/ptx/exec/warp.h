// Runs a warp: picks which lanes go next, executes their operations, and follows their jumps.
#ifndef HALOLAB_SIM_PTX_EXEC_WARP_H
#define HALOLAB_SIM_PTX_EXEC_WARP_H

#include "sim/ptx/state/state.h"

void forget_current_line(void);
void warp_start(Warp *warp, u32 lanes);
// Runs until every lane has left or waits. Returns true if some gave way while polling.
bool warp_run(Warp *warp);
// Sets the running lanes aside, at `op`. Returns NULL, for a handler to return.
const Op *warp_park(Warp *warp, const Op *op, GroupState state);
void warp_add_group(Warp *warp, Group group);
Handler run_jump, run_jump_to_exit, run_exit, run_note_poll, run_fence, run_acquire;

#endif
