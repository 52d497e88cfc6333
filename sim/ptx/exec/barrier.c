#include "sim/ptx/exec/barrier.h"

#include "sim/ptx/check/skipped_barrier.h"
#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/check/taint.h"
#include "sim/ptx/exec/warp.h"

const Op *run_barrier(HANDLER) {
    if (warp->tainted)
        taint_matters(warp, op, *taint_of(warp->frame, op->in[BARRIER_IN_PREDICATE]), warp->active,
                      PTX_USE_BRANCH);
    return warp_park(warp, op, GROUP_AT_BARRIER);
}

static const u32 *group_input(const Group *group, int index) {
    return (const u32 *)(group->frame->registers + group->op->in[index]);
}

static int barrier_number(const Group *group) {
    return (int)(group_input(group, BARRIER_IN_NUMBER)[first_lane(group->lanes)] % BARRIERS);
}

static u32 reduction(BarrierKind kind, const Barrier *barrier) {
    if (kind == BARRIER_POPC)
        return barrier->true_threads;
    bool holds =
        kind == BARRIER_AND ? barrier->true_threads == barrier->threads : barrier->true_threads > 0;
    return holds ? UINT32_MAX : 0;
}

static void resume(Warp *warp, const Barrier *barrier) {
    warp->barrier = -1;
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->op->value >= BARRIER_POPC)
            FOR_LANES_IN (lane, group->lanes)
                set_lane(group->frame->registers + group->op->out[0], false, lane,
                         reduction((BarrierKind)group->op->value, barrier));
        group->op++;
        group->state = GROUP_READY;
    }
}

static void report_once(Grid *grid, const PtxThread *one, const PtxThread *other, bool skips) {
    FOR_EACH (line, grid->divergent_lines)
        if (same_line(*line, one->line))
            return;
    PUSH(grid->divergent_lines, one->line);
    grid->launch->host.divergent_barrier(grid->launch->host.context, one, other, skips);
}

static void check_for_skipping(Grid *grid, Block *block, const Barrier *barrier) {
    if (barrier->op && !barrier->frame->call && has_skipped(grid, block, barrier->op)) {
        PtxThread waits =
                      thread_at(grid->launch, barrier->op->line, block->number, barrier->thread),
                  skips = thread_at(grid->launch, block->late_store->line, block->number,
                                    block->late_thread);
        report_once(grid, &waits, &skips, true);
    }
    block->late_store = NULL;
}

static void release_if_complete(Block *block, Grid *grid, int number) {
    Barrier *barrier = &block->barriers[number];
    if (barrier->warps < (barrier->expected_warps ? barrier->expected_warps : block->live_warps))
        return;
    if (block->late_store)
        check_for_skipping(grid, block, barrier);
    unsigned waited = 0;
    for (Warp *warp = block->warps; warp < block->warps + grid->warps_per_block; warp++) {
        if (warp->barrier != number)
            continue;
        resume(warp, barrier);
        waited++;
        if (barrier->knowledge.past)
            sync_depart(warp, ALL_LANES, &barrier->knowledge, false);
    }
    if (grid->follows_order && (!barrier->expected_warps || waited == grid->warps_per_block))
        sync_whole_block(block, grid);
    if (barrier->knowledge.past)
        knowledge_clear(&barrier->knowledge);
    *barrier = (Barrier){0};
}

static void report_divergence(Warp *warp, const Group *group, const Barrier *barrier,
                              const PtxLine *firsts, const PtxLine *seconds) {
    Grid *grid = warp->grid;
    PtxThread first = thread_at(grid->launch, *firsts, warp->block->number, barrier->thread);
    PtxThread second = describe_thread(warp, group->op, first_lane(group->lanes));
    second.line = *seconds;
    // The earlier line leads, so that it does not matter who came first.
    bool in_order = first.line.line < second.line.line;
    report_once(grid, in_order ? &first : &second, in_order ? &second : &first, false);
}

// Goes outwards from a barrier, through the calls that have led to it.
typedef struct {
    const SourcePlace *place; // NULL once no further one is known
    const Frame *frame;
} CallChain;

static CallChain calls_from(const SourcePlace *place, const Frame *frame) {
    for (; !place && frame->call; frame = frame->caller)
        place = ((const Call *)frame->call->detail)->place;
    return (CallChain){place, frame};
}

static CallChain outer_calls(CallChain chain) {
    return chain.place->is_outermost ? calls_from(NULL, chain.frame)
                                     : (CallChain){chain.place->inlined_at, chain.frame};
}

// All threads must be at the same __syncthreads(). It is lines that count, not operations, because
// the compiler may make copies of one.
static void check_convergence(Warp *warp, Barrier *barrier) {
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        warp->frame = group->frame;
        CallChain own = calls_from(group->op->detail, group->frame);
        if (!group->op->count || !own.place)
            continue;
        if (!barrier->op) {
            barrier->op = group->op;
            barrier->frame = group->frame;
            barrier->thread = warp->index * LANES + (unsigned)first_lane(group->lanes);
        }
        CallChain first = calls_from(barrier->op->detail, barrier->frame);
        while (first.place && own.place && same_line(first.place->line, own.place->line)) {
            first = outer_calls(first);
            own = outer_calls(own);
        }
        if (first.place && own.place)
            report_divergence(warp, group, barrier, &first.place->line, &own.place->line);
    }
}

bool barrier_arrive(Warp *warp) {
    const Group *first = warp->groups, *end = first + warp->group_count;
    for (const Group *group = first; group < end; group++)
        if (group->state != GROUP_AT_BARRIER || barrier_number(group) != barrier_number(first))
            return false;

    int number = barrier_number(first);
    Barrier *barrier = &warp->block->barriers[number];
    barrier->warps++;
    warp->block->has_used_barriers = true;
    barrier->expected_warps =
        group_input(first, BARRIER_IN_THREADS)[first_lane(first->lanes)] / LANES;
    for (const Group *group = first; group < end && group->op->value >= BARRIER_POPC; group++) {
        u32 holds = true_lanes(group_input(group, BARRIER_IN_PREDICATE)) & group->lanes;
        barrier->threads += (unsigned)__builtin_popcount(group->lanes);
        barrier->true_threads += (unsigned)__builtin_popcount(holds);
    }
    bool goes_on = first->op->value == BARRIER_ARRIVE;
    if (goes_on || barrier->expected_warps)
        sync_arrive(warp, ALL_LANES, &barrier->knowledge);
    else if (number == 0 && warp->grid->checks)
        check_convergence(warp, barrier);
    if (goes_on)
        resume(warp, barrier);
    else
        warp->barrier = number;
    release_if_complete(warp->block, warp->grid, number);
    // The last warp to arrive does not run on, so that warps keep their order between barriers.
    return goes_on;
}

void barrier_warp_left(Block *block, Grid *grid) {
    block->live_warps--;
    for (int number = 0; block->has_used_barriers && number < BARRIERS; number++)
        if (block->barriers[number].warps > 0)
            release_if_complete(block, grid, number);
}
