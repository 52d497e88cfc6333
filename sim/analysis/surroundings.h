// What a finding in a long run may need from long before: the notes that say how the program is
// threaded, and the allocations of the host memory that is still in use.
#ifndef HALOLAB_SIM_ANALYSIS_SURROUNDINGS_H
#define HALOLAB_SIM_ANALYSIS_SURROUNDINGS_H

#include "sim/analysis/replay.h"
#include "support/table.h"

bool is_lasting_note(const Operation *operation);

// Call it before each replay_drop. The table starts as {0}, and keeps the live blocks.
void hold_surroundings(Replay *replay, Table *blocks);
// Whether the footprint allocates a block that had not been freed by the last of those calls.
bool is_live_block(const Replay *replay, Table *blocks, const Operation *operation,
                   const Footprint *footprint);

#endif
