#include "sim/ptx/check/synchronisation.h"

// A vector clock has a time for each block, and two for each of its warps and threads: one for all
// their accesses, and one for their reads.
enum { MOST_THREADS = 1024, SLOT_WARPS = MOST_THREADS, SLOT_BLOCK = SLOT_WARPS + LANES };

static u64 key_of(u32 block, unsigned slot, bool for_reads) {
    return ((u64)block * 2 * MOST_THREADS + slot) * 2 + for_reads;
}

static bool is_in(const VectorClock *past, const AccessRecord *earlier, unsigned slot) {
    return past && (earlier->time < vector_clock_time(past, key_of(earlier->block, slot, false)) ||
                    (only_reads(earlier->kind) &&
                     earlier->time < vector_clock_time(past, key_of(earlier->block, slot, true))));
}

static const VectorClock *past_of(const Warp *warp, u32 lanes) {
    return uninformed_lanes(warp, lanes) ? warp->sync.common_past : warp->sync.knowledge.past;
}

static bool has_whole_warp(const VectorClock *past, const AccessRecord *earlier) {
    return is_in(past, earlier, SLOT_BLOCK) || is_in(past, earlier, SLOT_WARPS + earlier->warp);
}

// NULL for an access of another warp.
static const MeetingTimes *meetings_with(const Warp *warp, const AccessRecord *earlier) {
    if (earlier->block != warp->block->number || earlier->warp != warp->index)
        return NULL;
    return only_reads(earlier->kind) ? &warp->sync.for_reads : &warp->sync.for_writes;
}

bool precedes_warp(const Warp *warp, const AccessRecord *earlier) {
    const MeetingTimes *meetings = meetings_with(warp, earlier);
    return (earlier->block == warp->block->number &&
            earlier->time < warp->block->sync.last_barrier) ||
           (meetings && earlier->time < meetings->all) ||
           has_whole_warp(past_of(warp, warp->alive), earlier);
}

u32 unordered_lanes(const Warp *warp, int lane, const AccessRecord *earlier, u32 theirs) {
    const MeetingTimes *meetings = meetings_with(warp, earlier);
    const VectorClock *past = past_of(warp, 1U << lane);
    if (warp->sync.informed && has_whole_warp(past, earlier))
        return 0;
    u32 unordered = 0;
    FOR_LANES_IN (other, meetings ? theirs & ~(1U << lane) : theirs) {
        bool met = meetings && meetings->partly && earlier->time < meetings->pairs[lane][other];
        if (!met && !is_in(past, earlier, earlier->warp * LANES + (unsigned)other))
            unordered |= 1U << other;
    }
    return unordered;
}

// Up to when any of `lanes` knows each lane, apart from meetings of the whole warp.
static void pool_times(const MeetingTimes *meetings, u32 lanes, u32 now, u32 *restrict times) {
    memset(times, 0, LANES * sizeof *times);
    FOR_LANES_IN (lane, meetings->partly ? lanes : 0) {
        const u32 *known = meetings->pairs[lane];
        FOR_LANES (other)
            times[other] = known[other] > times[other] ? known[other] : times[other];
    }
    FOR_LANES_IN (lane, lanes)
        times[lane] = now;
}

static void meet(MeetingTimes *meetings, u32 lanes, u32 alive, u32 now) {
    if (lanes == alive) {
        meetings->all = now;
        meetings->partly = false;
        return;
    }
    u32 times[LANES];
    pool_times(meetings, lanes, now, times);
    if (!meetings->pairs)
        meetings->pairs = allocate_aligned(LANES * sizeof times);
    if (!meetings->partly)
        memset(meetings->pairs, 0, LANES * sizeof times);
    meetings->partly = true;
    FOR_LANES_IN (lane, lanes)
        memcpy(meetings->pairs[lane], times, sizeof times);
}

static void share_with_all_lanes(WarpSync *sync) {
    sync->informed = sync->fencers = 0;
}

static void add_informed(Warp *warp, u32 lanes) {
    warp->sync.informed |= lanes;
    if (!(warp->alive & ~warp->sync.informed))
        warp->sync.informed = 0;
}

void sync_inform(Warp *warp, u32 lanes) {
    if (!warp->sync.informed && warp->alive & ~lanes)
        vector_clock_copy(&warp->sync.common_past, warp->sync.knowledge.past);
    add_informed(warp, lanes);
    warp->block->sync.has_knowledge = true;
}

// A shuffle or a vote passes on what its lanes have acquired, as it does in NVIDIA's own scans.
void sync_meeting(Warp *warp, u32 lanes, bool orders_writes) {
    if (!warp->grid->follows_order)
        return;
    if (warp->sync.informed & lanes)
        add_informed(warp, lanes);
    warp->sync.fencers = 0;
    u32 now = ++warp->block->sync.time;
    meet(&warp->sync.for_reads, lanes, warp->alive, now);
    if (orders_writes)
        meet(&warp->sync.for_writes, lanes, warp->alive, now);
}

// Adds to `clock` all that any of the lanes followed at a time since which none have met. With all
// of `whole`, they stand for the warp.
static void add_past_at(Warp *warp, u32 lanes, u32 whole, u32 now, VectorClock **clock) {
    Block *block = warp->block;
    u32 times[LANES];
    VectorClock *own = NULL;
    vector_clock_raise(&own, key_of(block->number, SLOT_BLOCK, false), block->sync.last_barrier);
    if (lanes == whole)
        vector_clock_raise(&own, key_of(block->number, SLOT_WARPS + warp->index, false), now);
    for (int reads = 0; reads < 2 && lanes != whole; reads++) {
        const MeetingTimes *meetings = reads ? &warp->sync.for_reads : &warp->sync.for_writes;
        vector_clock_raise(&own, key_of(block->number, SLOT_WARPS + warp->index, reads),
                           meetings->all);
        pool_times(meetings, lanes, now, times);
        FOR_LANES_IN (lane, reads ? ~lanes : ALL_LANES)
            vector_clock_raise(&own, key_of(block->number, warp->index * LANES + lane, reads),
                               times[lane]);
    }
    vector_clock_join(clock, warp->sync.knowledge.past);
    vector_clock_join(clock, own);
    vector_clock_copy(&own, NULL);
    block->sync.has_knowledge = true;
}

static void add_past(Warp *warp, u32 lanes, VectorClock **clock) {
    add_past_at(warp, lanes, warp->alive, ++warp->block->sync.time, clock);
}

static void join_settled(Knowledge *knowledge, const Knowledge *other) {
    for (int by = 0; by < SETTLINGS; by++)
        if (other->settled[by])
            vector_clock_join(&knowledge->settled[by], other->settled[by]);
}

static void knowledge_join(Knowledge *knowledge, const Knowledge *other) {
    join_settled(knowledge, other);
    vector_clock_join(&knowledge->past, other->past);
    for (int scope = 0; scope < SCOPES; scope++)
        vector_clock_join(&knowledge->fenced[scope], other->fenced[scope]);
}

static void knowledge_copy(Knowledge *knowledge, const Knowledge *other) {
    vector_clock_copy(&knowledge->past, other->past);
    for (int scope = 0; scope < SCOPES; scope++)
        vector_clock_copy(&knowledge->fenced[scope], other->fenced[scope]);
    for (int by = 0; by < SETTLINGS; by++)
        vector_clock_copy(&knowledge->settled[by], other->settled[by]);
}

void knowledge_clear(Knowledge *knowledge) {
    knowledge_copy(knowledge, &(Knowledge){0});
}

void sync_whole_block(Block *block, const Grid *grid) {
    block->sync.last_barrier = ++block->sync.time;
    history_clear(&block->history);
    if (!block->sync.has_knowledge)
        return;
    Knowledge all = {0};
    Warp *end = block->warps + grid->warps_per_block;
    for (const Warp *warp = block->warps; warp < end; warp++)
        if (warp == block->warps ||
            memcmp(&warp->sync.knowledge, &warp[-1].sync.knowledge, sizeof all) != 0)
            knowledge_join(&all, &warp->sync.knowledge);
    for (Warp *warp = block->warps; warp < end; warp++) {
        knowledge_copy(&warp->sync.knowledge, &all);
        share_with_all_lanes(&warp->sync);
    }
    knowledge_clear(&all);
}

void sync_arrive(Warp *warp, u32 lanes, Knowledge *barrier) {
    if (!warp->grid->follows_order)
        return;
    knowledge_join(barrier, &warp->sync.knowledge);
    add_past(warp, lanes, &barrier->past);
}

void sync_depart(Warp *warp, const Knowledge *barrier) {
    knowledge_join(&warp->sync.knowledge, barrier);
    share_with_all_lanes(&warp->sync);
}

void sync_fence(Warp *warp, Scope scope) {
    VectorClock **fenced = warp->sync.knowledge.fenced;
    if (!warp->grid->follows_order)
        return;
    warp->block->sync.has_fenced = true;
    for (int each = 0; each < SCOPES && !warp->sync.fencers; each++)
        vector_clock_copy(&warp->sync.fenced_before[each], fenced[each]);
    warp->sync.fencers |= warp->active;
    add_past(warp, warp->active, &fenced[scope == SCOPE_SYSTEM ? SCOPE_GRID : scope]);
    if (scope == SCOPE_SYSTEM)
        vector_clock_copy(&fenced[SCOPE_SYSTEM], fenced[SCOPE_GRID]);
    warp->sync.fenced_at = warp->block->sync.time;
}

void add_fenced(Warp *warp, Scope scope, VectorClock **clock) {
    const WarpSync *sync = &warp->sync;
    if (!(sync->fencers & ~warp->active) ||
        sync->knowledge.fenced[scope] == sync->fenced_before[scope])
        return vector_clock_join(clock, sync->knowledge.fenced[scope]);
    vector_clock_join(clock, sync->fenced_before[scope]);
    if (sync->fencers & warp->active)
        add_past_at(warp, sync->fencers & warp->active, ALL_LANES, sync->fenced_at, clock);
}

void sync_settle(Warp *warp, Settling by) {
    add_past(warp, warp->active, &warp->sync.knowledge.settled[by]);
}

bool knows_of_block(const VectorClock *clock, u32 block) {
    return vector_clock_has_any(clock, key_of(block, 0, false), key_of(1, 0, false));
}

u32 lanes_known(const VectorClock *clock, const AccessRecord *access) {
    if (is_in(clock, access, SLOT_BLOCK) || is_in(clock, access, SLOT_WARPS + access->warp))
        return access->lanes;
    u32 known = 0;
    FOR_LANES_IN (lane, access->lanes)
        known |= (u32)is_in(clock, access, access->warp * LANES + (unsigned)lane) << lane;
    return known;
}

u64 key_of_news(u64 number) {
    return key_of(1U << 31, 0, false) + number;
}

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

void sync_phase_depart(Warp *warp, u32 address) {
    sync_depart(warp, phase_at(warp, address, true));
}

// Any strong read acquires, fence or no fence, as in NVIDIA's own examples.
void sync_signal(Warp *warp, u32 lanes, AccessKind kind, u64 address, u64 length) {
    Knowledge *knowledge = &warp->sync.knowledge;
    NumberMap *own = &warp->block->sync.signals;
    NumberMap *tables[] = {own, space_of(address) == SPACE_SHARED ? own : &warp->grid->signals};
    for (int scope = SCOPE_BLOCK; scope <= SCOPE_GRID; scope++) {
        bool releases = !only_reads(kind) && knowledge->fenced[scope];
        if (!releases && (only_writes(kind) || tables[scope]->count == 0))
            continue;
        for (u64 word = address & ~3ULL; word < address + length; word += 4) {
            Knowledge *signal =
                releases ? signal_at(tables[scope], word) : number_map_get(tables[scope], word);
            if (signal && !only_writes(kind)) {
                sync_inform(warp, lanes);
                vector_clock_join(&knowledge->past, signal->past);
                join_settled(knowledge, signal);
            }
            if (releases) {
                add_fenced(warp, (Scope)scope, &signal->past);
                join_settled(signal, knowledge);
            }
        }
    }
}

static void forget_knowledge(WarpSync *sync) {
    knowledge_clear(&sync->knowledge);
    share_with_all_lanes(sync);
    vector_clock_copy(&sync->common_past, NULL);
    for (int scope = 0; scope < SCOPES; scope++)
        vector_clock_copy(&sync->fenced_before[scope], NULL);
}

void sync_reset_block(Block *block, const Grid *grid) {
    for (Warp *warp = block->warps; warp < block->warps + grid->warps_per_block; warp++) {
        meet(&warp->sync.for_reads, 0, 0, 0);
        meet(&warp->sync.for_writes, 0, 0, 0);
        if (block->sync.has_knowledge)
            forget_knowledge(&warp->sync);
    }
    for (int number = 0; number < BARRIERS && block->sync.has_knowledge; number++)
        knowledge_clear(&block->barriers[number].knowledge);
    number_map_clear(&block->sync.signals, free_signal);
    block->sync = (BlockSync){0};
    free(block->copies);
    block->copies = NULL;
    history_clear(&block->history);
}

void sync_free(Grid *grid) {
    FOR_EACH (block, grid->blocks) {
        sync_reset_block(*block, grid);
        history_free(&(*block)->history);
        for (unsigned warp = 0; warp < grid->warps_per_block; warp++) {
            free((*block)->warps[warp].sync.for_reads.pairs);
            free((*block)->warps[warp].sync.for_writes.pairs);
        }
    }
    number_map_clear(&grid->signals, free_signal);
}
