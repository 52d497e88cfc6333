// Finds reads of shared memory that a cp.async may still be writing. The copy is made at once, but
// counts as pending until its thread has waited for it.
#ifndef HALOLAB_SIM_PTX_CHECK_PENDING_COPIES_H
#define HALOLAB_SIM_PTX_CHECK_PENDING_COPIES_H

#include "sim/ptx/state/state.h"

void copy_begins(Warp *warp, const Op *op, int lane, const uint8_t *to);
// These are for the running lanes. A wait leaves their newest groups pending.
void copies_commit(Warp *warp);
void copies_await(Warp *warp, u32 groups_left);
// Their copies so far now end at an mbarrier, and so with the next wait for one that succeeds.
void copies_hand_to_barrier(Warp *warp);
void copies_note_phase(const Warp *warp);

// For a block that has `copies`.
void check_pending_copies(Warp *warp, const StridedAccess *read);

#endif
