#include "sim/ptx/check/synchronisation.h"

#include "sim/ptx/check/signals.h"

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

bool has_whole_warp(const VectorClock *past, const AccessRecord *earlier) {
    return is_in(past, earlier, SLOT_BLOCK) || is_in(past, earlier, SLOT_WARPS + earlier->warp);
}

// NULL for an access of another warp.
static const MeetingTimes *meetings_with(const Warp *warp, const AccessRecord *earlier) {
    if (earlier->block != warp->block->number || earlier->warp != warp->index)
        return NULL;
    return only_reads(earlier->kind) ? &warp->sync.for_reads : &warp->sync.for_writes;
}

bool precedes_warp(const Warp *warp, const AccessRecord *earlier, bool plain_load) {
    const MeetingTimes *meetings = meetings_with(warp, earlier);
    if ((earlier->block == warp->block->number && earlier->time < warp->block->sync.last_barrier) ||
        (meetings && earlier->time < meetings->all))
        return true;
    FOR_EACH (group, warp->sync.groups)
        if (group->lanes & warp->alive &&
            !has_whole_warp(past_for(&group->knowledge, plain_load), earlier))
            return false;
    return warp->sync.groups.count > 0;
}

u32 unordered_lanes(const Warp *warp, int lane, const AccessRecord *earlier, u32 theirs,
                    bool plain_load) {
    const MeetingTimes *meetings = meetings_with(warp, earlier);
    const VectorClock *past = past_for(&group_of(&warp->sync.groups, lane)->knowledge, plain_load);
    if (has_whole_warp(past, earlier))
        return 0;
    u32 unordered = 0;
    FOR_LANES_IN (other, meetings ? theirs & ~(1U << lane) : theirs) {
        bool met = meetings && meetings->partly && earlier->time < meetings->pairs[lane][other];
        if (!met && !is_in(past, earlier, earlier->warp * LANES + (unsigned)other))
            unordered |= 1U << other;
    }
    return unordered;
}

// A meeting gives its lanes the same row, and no two meetings have the same time.
static bool have_met_the_same(const MeetingTimes *meetings, int a, int b) {
    return !meetings->partly || meetings->pairs[a][a] == meetings->pairs[b][b];
}

// Up to when any of `lanes` knows each lane, by meetings of a part of the warp.
static void pool_times(const MeetingTimes *meetings, u32 lanes, u32 *restrict times) {
    if (!meetings->partly || !lanes)
        return (void)memset(times, 0, LANES * sizeof *times);
    memcpy(times, meetings->pairs[first_lane(lanes)], LANES * sizeof *times);
    FOR_LANES_IN (lane, lanes) {
        const u32 *known = meetings->pairs[lane];
        if (!have_met_the_same(meetings, first_lane(lanes), lane))
            FOR_LANES (other)
                times[other] = known[other] > times[other] ? known[other] : times[other];
    }
}

static void meet(MeetingTimes *meetings, u32 lanes, u32 now) {
    if (lanes == ALL_LANES) {
        meetings->all = now;
        meetings->partly = false;
        return;
    }
    u32 times[LANES];
    pool_times(meetings, lanes, times);
    FOR_LANES_IN (lane, lanes)
        times[lane] = now;
    if (!meetings->pairs)
        meetings->pairs = allocate_aligned(LANES * sizeof times);
    if (!meetings->partly)
        memset(meetings->pairs, 0, LANES * sizeof times);
    meetings->partly = true;
    FOR_LANES_IN (lane, lanes)
        memcpy(meetings->pairs[lane], times, sizeof times);
}

static bool is_whole(const Warp *warp, u32 lanes) {
    return (lanes | warp->sync.absent) == ALL_LANES;
}

// Each of these builds a small clock first, since a change to a large one costs more.
static void add_clock(VectorClock **clock, VectorClock *small) {
    vector_clock_join(clock, small);
    vector_clock_copy(&small, NULL);
}

static void add_own_accesses(const Warp *warp, u32 lanes, u32 until, VectorClock **clock) {
    u32 block = warp->block->number;
    if (is_whole(warp, lanes))
        return vector_clock_raise(clock, key_of(block, SLOT_WARPS + warp->index, false), until);
    VectorClock *own = NULL;
    FOR_LANES_IN (lane, lanes & ~warp->sync.absent)
        vector_clock_raise(&own, key_of(block, warp->index * LANES + lane, false), until);
    add_clock(clock, own);
}

// What barriers, and meetings within the warp, have put before any of the lanes.
static void add_met(const Warp *warp, u32 lanes, VectorClock **clock) {
    const Block *block = warp->block;
    VectorClock *met = NULL;
    vector_clock_raise(&met, key_of(block->number, SLOT_BLOCK, false), block->sync.last_barrier);
    for (int reads = 0; reads < 2; reads++) {
        const MeetingTimes *meetings = reads ? &warp->sync.for_reads : &warp->sync.for_writes;
        u32 times[LANES], known = block->sync.last_barrier;
        if (meetings->all > known)
            vector_clock_raise(&met, key_of(block->number, SLOT_WARPS + warp->index, reads),
                               known = meetings->all);
        pool_times(meetings, lanes, times);
        FOR_LANES_IN (lane, meetings->partly ? ALL_LANES : 0)
            if (times[lane] > known)
                vector_clock_raise(&met, key_of(block->number, warp->index * LANES + lane, reads),
                                   times[lane]);
    }
    add_clock(clock, met);
}

static void add_own_covered(const Warp *warp, const LaneGroup *group, u32 lanes, int cover,
                            VectorClock **clock) {
    if (group->own_until[cover])
        add_own_accesses(warp, group->lanes & lanes, group->own_until[cover], clock);
}

void add_covered(const Warp *warp, u32 lanes, int cover, VectorClock **clock) {
    FOR_EACH (group, warp->sync.groups) {
        if (group->lanes & lanes && has_covered(group, cover)) {
            vector_clock_join(clock, group->knowledge.covered[cover]);
            add_own_covered(warp, group, lanes, cover, clock);
        }
    }
}

void fold_lanes(const Warp *warp, VectorClock **clock) {
    u64 first = key_of(warp->block->number, warp->index * LANES, false);
    u32 time = vector_clock_time(*clock, first);
    FOR_LANES_IN (lane, ~warp->sync.absent)
        if (!time || vector_clock_time(*clock, first + 2 * (u64)lane) != time ||
            vector_clock_time(*clock, first + 2 * (u64)lane + 1) > time)
            return;
    vector_clock_remove(clock, first, 2 * (u64)LANES);
    add_own_accesses(warp, ALL_LANES, time, clock);
}

void add_reads_before_barrier(const Block *block, VectorClock **clock) {
    vector_clock_raise(clock, key_of(block->number, SLOT_BLOCK, true), block->sync.last_barrier);
}

bool is_covered(const Warp *warp, int lane, int cover, const AccessRecord *access) {
    const LaneGroup *group = group_of(&warp->sync.groups, lane);
    return (meetings_with(warp, access) && access->lanes == 1U << lane &&
            access->time < group->own_until[cover]) ||
           lanes_known(group->knowledge.covered[cover], access);
}

static void add_knowledge(const Warp *warp, u32 lanes, Knowledge *all) {
    FOR_EACH (group, warp->sync.groups) {
        if (!(group->lanes & lanes))
            continue;
        knowledge_join(all, &group->knowledge);
        for (int cover = 0; cover < COVERS; cover++)
            add_own_covered(warp, group, lanes, cover, &all->covered[cover]);
    }
}

static void replace_knowledge(Warp *warp, u32 lanes, const Knowledge *knowledge) {
    LaneGroups *groups = &warp->sync.groups;
    groups_remove(groups, lanes);
    PUSH(*groups, {.lanes = lanes});
    knowledge_copy(&LAST(*groups).knowledge, knowledge);
    group_give_back(groups, &LAST(*groups));
}

static bool have_anything_to_tell(const Warp *warp, u32 lanes) {
    static const u32 none[COVERS];
    const LaneGroup *first = group_of(&warp->sync.groups, first_lane(lanes));
    return lanes & ~first->lanes || memcmp(first->own_until, none, sizeof none) != 0;
}

// A shuffle or a vote passes on what its lanes have acquired, as it does in NVIDIA's own scans.
static void sync_meeting(Warp *warp, u32 lanes, bool orders_writes) {
    lanes = is_whole(warp, lanes) ? ALL_LANES : lanes;
    if (warp->sync.groups.count > 0 && have_anything_to_tell(warp, lanes)) {
        Knowledge all = {0};
        add_knowledge(warp, lanes, &all);
        replace_knowledge(warp, lanes, &all);
        knowledge_clear(&all);
    }
    u32 now = ++warp->block->sync.time;
    meet(&warp->sync.for_reads, lanes, now);
    if (orders_writes)
        meet(&warp->sync.for_writes, lanes, now);
}

void sync_meetings(Warp *warp, u32 lanes, const u32 *masks, u32 at_barriers) {
    while (lanes && warp->grid->follows_order) {
        u32 named = masks[first_lane(lanes)], same = (named | 1U << first_lane(lanes)) & lanes;
        sync_meeting(warp, same | (named & ~warp->alive), same & at_barriers);
        lanes &= ~same;
    }
}

void sync_whole_block(Block *block, const Grid *grid) {
    block->sync.last_barrier = ++block->sync.time;
    history_clear(&block->history);
    if (!block->sync.has_knowledge)
        return;
    Knowledge all = {0};
    Warp *end = block->warps + grid->warps_per_block;
    for (const Warp *warp = block->warps; warp < end; warp++)
        add_knowledge(warp, ALL_LANES, &all);
    for (Warp *warp = block->warps; warp < end; warp++)
        replace_knowledge(warp, ALL_LANES, &all);
    knowledge_clear(&all);
}

void sync_arrive(Warp *warp, u32 lanes, Knowledge *barrier) {
    if (!warp->grid->follows_order)
        return;
    VectorClock *own = NULL;
    add_met(warp, is_whole(warp, lanes) ? 0 : lanes, &own);
    add_own_accesses(warp, lanes, ++warp->block->sync.time, &own);
    add_knowledge(warp, lanes, barrier);
    knowledge_join(barrier, &(Knowledge){.past = own});
    vector_clock_copy(&own, NULL);
    warp->block->sync.has_knowledge = true;
}

void sync_depart(Warp *warp, u32 lanes, const Knowledge *barrier, bool glimpses) {
    warp->block->sync.has_knowledge = true;
    while (lanes) {
        LaneGroup *group = group_take(&warp->sync.groups, &lanes);
        (glimpses ? knowledge_glimpse : knowledge_join)(&group->knowledge, barrier);
        group_give_back(&warp->sync.groups, group);
    }
}

void sync_acquire_glimpsed(Warp *warp) {
    u32 lanes = 0;
    FOR_EACH (group, warp->sync.groups)
        lanes |= group->knowledge.has_glimpsed ? group->lanes : 0;
    lanes &= is_whole(warp, warp->active) ? ALL_LANES : warp->active;
    while (lanes) {
        LaneGroup *group = group_take(&warp->sync.groups, &lanes);
        knowledge_acquire(&group->knowledge);
        group_give_back(&warp->sync.groups, group);
    }
}

// Those of the lanes that have met the same lanes as the first.
static u32 companions(const WarpSync *sync, u32 lanes) {
    u32 same = lanes;
    FOR_LANES_IN (lane, sync->for_reads.partly || sync->for_writes.partly ? lanes : 0)
        if (!have_met_the_same(&sync->for_reads, first_lane(lanes), lane) ||
            !have_met_the_same(&sync->for_writes, first_lane(lanes), lane))
            same &= ~(1U << lane);
    return same;
}

// Each running lane covers its own past, and no other's.
static void cover_past(Warp *warp, int cover) {
    u32 now = ++warp->block->sync.time;
    warp->block->sync.has_knowledge = true;
    for (u32 left = warp->active | (is_whole(warp, warp->active) ? ALL_LANES : 0); left;) {
        u32 alike = companions(&warp->sync, left);
        LaneGroup *group = group_take(&warp->sync.groups, &alike);
        VectorClock **covered = &group->knowledge.covered[cover];
        left &= ~group->lanes;
        vector_clock_join(covered, group->knowledge.past);
        add_met(warp, group->lanes, covered);
        group->own_until[cover] = now;
        if (cover == SCOPE_SYSTEM) {
            vector_clock_join(&group->knowledge.covered[SCOPE_GRID], *covered);
            group->own_until[SCOPE_GRID] = now;
        }
        group_give_back(&warp->sync.groups, group);
    }
}

void sync_fence(Warp *warp, Scope scope) {
    if (!warp->grid->follows_order)
        return;
    warp->block->sync.has_fenced = true;
    cover_past(warp, (int)scope);
}

void sync_settle(Warp *warp, Settling by) {
    cover_past(warp, cover_of(by));
}

bool any_has_covered(const Warp *warp, u32 lanes, int cover) {
    FOR_EACH (group, warp->sync.groups)
        if (group->lanes & lanes && has_covered(group, cover))
            return true;
    return false;
}

bool knows_of_block(const VectorClock *clock, u32 block) {
    return vector_clock_has_any(clock, key_of(block, 0, false), key_of(1, 0, false));
}

u32 lanes_known(const VectorClock *clock, const AccessRecord *access) {
    if (has_whole_warp(clock, access))
        return access->lanes;
    u32 known = 0;
    FOR_LANES_IN (lane, access->lanes)
        known |= (u32)is_in(clock, access, access->warp * LANES + (unsigned)lane) << lane;
    return known;
}

u64 key_of_news(u64 number) {
    return key_of(1U << 31, 0, false) + number;
}

void sync_reset_block(Block *block, const Grid *grid) {
    for (Warp *warp = block->warps; warp < block->warps + grid->warps_per_block; warp++) {
        meet(&warp->sync.for_reads, ALL_LANES, 0);
        meet(&warp->sync.for_writes, ALL_LANES, 0);
        warp->sync.last_strong_read = 0;
        if (block->sync.has_knowledge)
            groups_remove(&warp->sync.groups, ALL_LANES);
    }
    for (int number = 0; number < BARRIERS && block->sync.has_knowledge; number++)
        knowledge_clear(&block->barriers[number].knowledge);
    signals_clear(&block->sync.signals);
    number_map_clear(&block->sync.freed_locks, free);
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
            LIST_FREE((*block)->warps[warp].sync.groups);
        }
    }
    signals_clear(&grid->signals);
    number_map_clear(&grid->freed_locks, free);
    for (int row = 0; row < FOLLOWED_ROWS; row++)
        vector_clock_copy(&grid->followed[row].past, NULL);
    vector_clocks_forget_joins();
}
