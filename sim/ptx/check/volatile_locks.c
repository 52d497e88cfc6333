#include "sim/ptx/check/volatile_locks.h"

#include "sim/ptx/check/signals.h"
#include "sim/ptx/check/synchronisation.h"

static NumberMap *freed_locks(const Warp *warp, u64 address) {
    return space_of(address) == SPACE_SHARED ? &warp->block->sync.freed_locks
                                             : &warp->grid->freed_locks;
}

static u64 value_at(const uint8_t *bytes, size_t size) {
    u64 value = 0;
    memcpy(&value, bytes, size < sizeof value ? size : sizeof value);
    return value;
}

static void note_store(Warp *warp, const Op *op, u64 address, int lane) {
    const Grid *grid = warp->grid;
    VolatileLock *lock = &warp->block->sync.held_lock;
    if (lock->address == address && lock->taking.warp == warp->index &&
        lock->taking.lanes == 1U << lane) {
        void **freed = number_map_slot(freed_locks(warp, address), address);
        *freed = *freed ? *freed : NEW(AccessRecord);
        if (value_at(grid->after_store, op->size) == lock->free_value)
            *(AccessRecord *)*freed = lock->taking;
        lock->address = 0;
    } else if (warp->sync.last_strong_read == address && !(grid->idle_lanes >> lane & 1)) {
        AccessRecord taking = {.block = warp->block->number,
                               .time = warp->block->sync.time,
                               .lanes = 1U << lane,
                               .warp = (u8)warp->index,
                               .kind = ACCESS_STRONG_WRITE};
        *lock = (VolatileLock){address, value_at(grid->before_store, op->size), taking};
    }
}

void note_possible_lock(Warp *warp, const Op *op, AccessKind kind, u64 address, int first,
                        int lanes) {
    VolatileLock *lock = &warp->block->sync.held_lock;
    AccessRecord *freed =
        only_reads(kind) ? NULL : number_map_get(freed_locks(warp, address), address);
    // Reading its own store back tells such a thread nothing of the last holder either.
    if (freed && only_writes(kind) && warp->sync.last_strong_read == address &&
        lanes_that_may_barge(warp, 1U << first, address))
        signal_forget(warp, address);
    if (freed)
        freed->lanes = 0;
    // A holder that hears from others may know that they have seen its store, as at a barrier.
    if (!only_writes(kind) && !op->result_unused &&
        (address != lock->address || kind == ACCESS_ATOMIC))
        lock->address = 0;
    if (only_writes(kind) && lanes == 1)
        note_store(warp, op, address, first);
    warp->sync.last_strong_read = kind == ACCESS_STRONG_READ ? address : 0;
}

u32 lanes_that_may_barge(const Warp *warp, u32 lanes, u64 address) {
    const AccessRecord *taking = number_map_get(freed_locks(warp, address), address);
    u32 barging = 0;
    if (taking && taking->lanes && !precedes_warp(warp, taking, false))
        FOR_LANES_IN (lane, lanes)
            barging |= (u32)(unordered_lanes(warp, lane, taking, taking->lanes, false) != 0)
                       << lane;
    return barging;
}
