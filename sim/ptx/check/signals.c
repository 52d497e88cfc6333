#include "sim/ptx/check/signals.h"

#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/check/volatile_locks.h"

// Each address that passes something on has a Knowledge. An mbarrier has two: for the phase in
// progress, and at the next address for those that are complete.
static Knowledge *signal_at(NumberMap *signals, u64 address) {
    void **slot = number_map_slot(signals, address);
    if (!*slot)
        *slot = NEW(Knowledge);
    return *slot;
}

static void free_signal(void *signal) {
    knowledge_clear(signal);
    free(signal);
}

static Knowledge *phase_at(Warp *warp, u32 address, bool complete) {
    return signal_at(&warp->block->sync.signals, window_of(SPACE_SHARED) + address + complete);
}

void sync_phase_arrive(Warp *warp, u32 lanes, u32 address) {
    sync_arrive(warp, lanes, phase_at(warp, address, false));
}

void sync_phase_complete(Warp *warp, u32 address) {
    knowledge_copy(phase_at(warp, address, true), phase_at(warp, address, false));
}

void sync_phase_depart(Warp *warp, u32 lanes, u32 address) {
    sync_depart(warp, lanes, phase_at(warp, address, true), false);
}

static void release_at(const Warp *warp, u32 lanes, Scope scope, Knowledge *signal) {
    add_covered(warp, lanes, (int)scope, &signal->past);
    if (lanes >> (LANES - 1))
        fold_lanes(warp, &signal->past);
    for (int cover = SCOPES; cover < COVERS; cover++)
        add_covered(warp, lanes, cover, &signal->covered[cover]);
}

// Loads are over by the end of a barrier, so a store needs no fence to say so. CUB's algorithms
// that work in place rely on that.
static void release_reads(const Warp *warp, Knowledge *signal) {
    add_reads_before_barrier(warp->block, &signal->covered[COVER_READS]);
    vector_clock_join(&signal->past, signal->covered[COVER_READS]);
}

// A volatile read, or one of CUDA's atomic functions, acquires with no fence, as in NVIDIA's own
// examples.
void sync_signal(Warp *warp, const Op *op, u32 lanes, AccessKind kind, u64 address, u64 length) {
    NumberMap *own = &warp->block->sync.signals;
    NumberMap *tables[] = {own, space_of(address) == SPACE_SHARED ? own : &warp->grid->signals};
    bool reads = !only_writes(kind) && !op->result_unused;
    warp->sees_signal = false;
    if (kind == ACCESS_STRONG_WRITE && lanes & warp->grid->idle_lanes)
        return;
    if (kind == ACCESS_STRONG_READ) {
        u32 barging = lanes_that_may_barge(warp, lanes, address);
        warp->grid->has_barged |= barging != 0;
        if (!(lanes &= ~barging))
            return;
    }
    for (int scope = SCOPE_BLOCK; scope <= SCOPE_GRID; scope++) {
        bool tells_of_reads =
            kind == ACCESS_STRONG_WRITE && tables[scope] != own && warp->block->sync.last_barrier;
        bool releases =
            tells_of_reads || (!only_reads(kind) && any_has_covered(warp, lanes, scope));
        if (!releases && (!reads || tables[scope]->count == 0))
            continue;
        for (u64 word = address & ~3ULL; word < address + length; word += 4) {
            Knowledge *signal =
                releases ? signal_at(tables[scope], word) : number_map_get(tables[scope], word);
            if (releases)
                release_at(warp, lanes, (Scope)scope, signal);
            if (tells_of_reads)
                release_reads(warp, signal);
            if (signal && reads) {
                sync_depart(warp, lanes, signal, op->glimpses);
                warp->sees_signal = true;
            }
        }
    }
}

void signal_forget(Warp *warp, u64 address) {
    knowledge_clear(signal_at(&warp->block->sync.signals, address & ~3ULL));
    if (space_of(address) != SPACE_SHARED)
        knowledge_clear(signal_at(&warp->grid->signals, address & ~3ULL));
}

void signals_clear(NumberMap *signals) {
    number_map_clear(signals, free_signal);
}
