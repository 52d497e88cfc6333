#include "sim/ptx/exec/warp.h"

#include "sim/ptx/check/stale_loads.h"
#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/check/taint.h"
#include "sim/ptx/exec/barrier.h"
#include "sim/ptx/exec/frame.h"
#include "sim/ptx/exec/grid.h"
#include "sim/ptx/exec/warp_collective.h"
#include "sim/ptx/forms/forms.h"

enum {
    LOOPS_PER_TURN = 32,
    TURNS_BEFORE_GIVING_WAY = 64, // for a loop that polls but also gets something done
    MOST_SAMPLED_LOOPS = 4096,
};

// For ptx_current_line. Set at jumps only, which is enough to name an endless loop.
static const Op *volatile last_jump;

PtxLine ptx_current_line(void) {
    const Op *op = last_jump;
    return op ? op->line : (PtxLine){0};
}

void forget_current_line(void) {
    last_jump = NULL;
}

void warp_add_group(Warp *warp, Group group) {
    if (!group.lanes)
        return;
    for (unsigned i = 0; i < warp->group_count; i++) {
        Group *other = &warp->groups[i];
        if (other->op == group.op && other->frame == group.frame && other->state == group.state) {
            other->lanes |= group.lanes;
            return;
        }
    }
    warp->groups[warp->group_count++] = group;
}

const Op *warp_park(Warp *warp, const Op *op, GroupState state) {
    warp_add_group(warp, (Group){warp->frame, op, warp->active, state});
    return NULL;
}

void warp_start(Warp *warp, u32 lanes) {
    Function *kernel = warp->grid->launch->kernel->function;
    warp->alive = lanes;
    warp->sync.absent = ~lanes;
    warp->frame = NULL;
    warp->barrier = -1;
    warp->loops = warp->answered = 0;
    warp->last_poll.op = NULL;
    warp->polled = warp->yields = warp->repeats = warp->tainted = warp->sees_signal = false;
    warp->may_hold_lock = false;
    warp->waited_cycles = warp->wait_began = 0;
    warp->effort = (PtxEffort){0};
    warp->group_count = 1;
    // The frame is taken when the warp first runs, so that warps that run in turn share one.
    warp->groups[0] = (Group){NULL, kernel->code.items, lanes, GROUP_READY};
}

static void leave(Warp *warp, u32 lanes) {
    warp->alive &= ~lanes;
    warp->grid->progress++;
    for (Frame *frame = warp->frame, *caller; frame; frame = caller) {
        caller = frame->caller;
        frame_leave(frame, lanes);
    }
}

const Op *run_exit(HANDLER) {
    leave(warp, warp->active);
    return NULL;
}

const Op *run_note_poll(HANDLER) {
    u64 address = get_lane(INPUT(u64, 0), op->size == sizeof(u64), first_lane(warp->active));
    // Reading on through memory is work, however volatile.
    if (op->count && address != warp->polled_address) {
        warp->polled_address = address;
        warp->grid->progress++;
    }
    // How long it waits depends on the simulator's order, so a turn in which nothing happened is
    // free.
    bool repeats = warp->last_poll.op == op && warp->last_poll.progress == warp->grid->progress;
    if (repeats)
        warp->effort = warp->last_poll.effort;
    warp->repeats = repeats && op->count && warp->grid->handoff;
    warp->last_poll = (Poll){op, warp->grid->progress, warp->effort};
    warp->polled = warp->grid->outcome->polls = true;
    return op + 1;
}

// A loop that polls may be waiting for another lane, warp or block, which must get its turn.
static bool should_give_way(Warp *warp) {
    bool yields = warp->yields;
    if (!yields && (++warp->loops % LOOPS_PER_TURN != 0 || !warp->polled))
        return false;
    Grid *grid = warp->grid;
    bool idle = warp->seen_progress == grid->progress;
    warp->seen_progress = grid->progress;
    grid->idle_turns = idle ? grid->idle_turns + 1 : 0;
    warp->polled = warp->yields = false;
    grid->has_waiters |= warp->sees_signal && (idle || yields);
    return idle || yields || warp->loops % (LOOPS_PER_TURN * TURNS_BEFORE_GIVING_WAY) == 0;
}

// A release follows. If a warp that still waits at a barrier saw that as well, it would be credited
// with the next round's arrivals. So the waiters look first, unless they would only pile up at a
// lock.
const Op *run_fence(HANDLER) {
    Grid *grid = warp->grid;
    sync_fence(warp, (Scope)op->value);
    if (op->is_fence)
        forget_loaded_sectors(warp->block);
    if (!grid->has_waiters || warp->may_hold_lock || warp->paused_progress == grid->progress)
        return op + 1;
    warp->paused_progress = grid->progress;
    warp->pauses = true;
    return warp_park(warp, op + 1, GROUP_READY);
}

const Op *run_acquire(HANDLER) {
    if (warp->block->sync.has_knowledge)
        sync_acquire_glimpsed(warp);
    if (op->value != SCOPE_BLOCK)
        forget_loaded_sectors(warp->block);
    return op + 1;
}

static inline void count_segment(Warp *warp, const Op *last) {
#pragma GCC unroll 8
    for (int kind = 0; kind < PTX_EFFORT_KINDS; kind++)
        warp->effort.of[kind] += last[1].effort_before[kind] - warp->segment->effort_before[kind];
}

static u32 jumping_lanes(const Warp *warp, const Op *op, const char *registers) {
    return op->count ? true_lanes(INPUT(u32, 0)) & warp->active : warp->active;
}

const Op *run_jump(HANDLER) {
    u32 jumping = jumping_lanes(warp, op, registers);
    warp->repeats = false;
    if (!jumping)
        return op + 1;
    const Op *target = op->detail;
    last_jump = op;
    if (warp->loops == MOST_SAMPLED_LOOPS && warp->grid->launch->ends_only)
        stop_launch(warp, op, first_lane(jumping), PTX_FINISHED, "%s", "");
    GroupState state = target <= op && should_give_way(warp) ? GROUP_SPINNING : GROUP_READY;
    if (jumping == warp->alive && state == GROUP_READY) {
        count_segment(warp, op);
        warp->segment = target;
        return target;
    }
    warp_add_group(warp, (Group){warp->frame, target, jumping, state});
    warp->active &= ~jumping;
    return warp_park(warp, op + 1, GROUP_READY);
}

const Op *run_jump_to_exit(HANDLER) {
    u32 jumping = jumping_lanes(warp, op, registers);
    warp->repeats = false;
    if (!jumping)
        return op + 1;
    leave(warp, jumping);
    warp->active &= ~jumping;
    return warp_park(warp, op + 1, GROUP_READY);
}

// It copies the active lanes of `out` into the operation's real output.
static Handler *blend_handler(void) {
    static Handler *blend;
    if (!blend)
        blend = form_named("%blend")->run;
    return blend;
}

// Runs from `op` until a handler hands the lanes over, or they reach `join`, where others wait.
__attribute__((nonnull(2))) static void execute(Warp *warp, const Op *op, const Op *join) {
    char *registers = warp->frame->registers;
    const Op *last = op;
    warp->segment = op;
    bool whole = warp->active == warp->frame->lanes;
    while (whole && op && !warp->tainted) {
        last = op;
        op = op->run_whole(warp, op, registers, registers + op->out[0]);
    }
    if (op) {
        _Alignas(64) u64 result[LANES];
        Handler *blend = blend_handler();
        do {
            last = op;
            if (warp->tainted)
                taint_operation(warp, op);
            if (op->fills_lanes && !whole) {
                op->run(warp, op, registers, result);
                op = blend(warp, op, registers, result);
            } else {
                op = op->run(warp, op, registers, registers + op->out[0]);
            }
        } while (op && op != join);
        if (op)
            warp_park(warp, op, GROUP_READY);
    }
    count_segment(warp, last);
}

static bool runs_before(const Group *a, const Group *b) {
    return a->frame->depth != b->frame->depth ? a->frame->depth > b->frame->depth : a->op < b->op;
}

static bool run_next_group(Warp *warp) {
    Group *next = NULL;
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == GROUP_READY && (!next || runs_before(group, next)))
            next = group;
    if (!next)
        return false;
    Group running = *next;
    if (next != &warp->groups[--warp->group_count]) // a copy of what was just stored stalls
        *next = warp->groups[warp->group_count];

    const Op *join = NULL;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == GROUP_READY && group->frame == running.frame &&
            (!join || group->op < join))
            join = group->op;
    warp->frame = running.frame;
    warp->active = running.lanes;
    execute(warp, running.op, join);
    return true;
}

static bool wake_spinning(Warp *warp) {
    bool any = false;
    for (unsigned i = warp->group_count; i-- > 0;) {
        Group group = warp->groups[i];
        if (group.state == GROUP_SPINNING) {
            warp->groups[i] = warp->groups[--warp->group_count];
            group.state = GROUP_READY;
            warp_add_group(warp, group);
            any = true;
        }
    }
    return any;
}

static void count_warp(const Warp *warp) {
    PtxCounts *counts = &warp->grid->outcome->counts;
    if (warp->waited_cycles > counts->waited_cycles)
        counts->waited_cycles = warp->waited_cycles;
#pragma GCC unroll 8
    for (int kind = 0; kind < PTX_EFFORT_KINDS; kind++) {
        u64 effort = warp->effort.of[kind], *in_block = &warp->block->longest.of[kind];
        counts->all.of[kind] += effort;
        if (effort <= *in_block)
            continue;
        counts->blocks.of[kind] += effort - *in_block;
        *in_block = effort;
        if (effort > counts->longest.of[kind])
            counts->longest.of[kind] = effort;
    }
}

bool warp_run(Warp *warp) {
    if (!warp->groups[0].frame)
        warp->groups[0].frame =
            frame_enter(warp, warp->grid->launch->kernel->function, NULL, warp->alive);
    warp->pauses = false;
    while (warp->alive && !warp->pauses &&
           (run_next_group(warp) || meetings_release(warp) || barrier_arrive(warp)))
        continue;
    if (warp->alive)
        return warp->pauses || wake_spinning(warp);

    count_warp(warp);
    barrier_warp_left(warp->block, warp->grid);
    return false;
}
