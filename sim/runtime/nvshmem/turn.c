#include "sim/runtime/nvshmem/turn.h"

#include "sim/runtime/nvshmem/world.h"
#include "sim/runtime/ranks/standstill.h"

static struct {
    uint64_t slice;
    uint32_t changes; // when it began
    bool is_kept;
} latest = {.changes = UINT32_MAX};

// One who polls in vain keeps the turn until something changes, so that a deadlock can be proved.
bool has_turn_in(uint64_t slice) {
    if (world.size == 1 || waits_are_skipped() || (slice && slice == latest.slice))
        return true;
    uint32_t changes = changes_besides_turns();
    if (!(latest.is_kept && changes == latest.changes) && !take_turn()) {
        hurry_standstill();
        return false;
    }
    latest.is_kept = changes == latest.changes;
    latest.changes = changes;
    latest.slice = slice;
    return true;
}
