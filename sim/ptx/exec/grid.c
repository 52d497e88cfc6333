#include "sim/ptx/exec/grid.h"

#include "sim/ptx/check/handoff.h"
#include "sim/ptx/check/stale_loads.h"
#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/check/taint.h"
#include "sim/ptx/exec/warp.h"

#include <fenv.h>

// Turns of polling, with nothing changing anywhere, after which nothing ever will.
enum { MOST_IDLE_TURNS = 1 << 18 };
// A launch is parked after this many turns of its blocks, besides two of each: turns in which
// nothing changes, or turns of any kind, since a loop may poll and be busy too.
enum { QUIET_TURNS = 2, LONGEST_SLICE = 1 << 12 };

static unsigned block_threads(const PtxLaunch *launch) {
    return launch->block[0] * launch->block[1] * launch->block[2];
}

static Block *create_block(Grid *grid) {
    const unsigned *shape = grid->launch->block;
    size_t warp_bytes = grid->warps_per_block * sizeof(Warp);
    Block *block = NEW(Block);
    block->shared = allocate_aligned(2 * grid->shared_bytes); // and its marks
    block->warps = memset(allocate_aligned(warp_bytes), 0, warp_bytes);
    history_extend(&block->history, grid->watched_shared_bytes / ROW_BYTES + 1);
    PUSH(grid->blocks, block);
    for (unsigned index = 0; index < grid->warps_per_block; index++) {
        Warp *warp = &block->warps[index];
        warp->grid = grid;
        warp->block = block;
        warp->index = index;
        FOR_LANES (lane) {
            unsigned thread = index * LANES + (unsigned)lane;
            warp->thread_index[0][lane] = thread % shape[0];
            warp->thread_index[1][lane] = thread / shape[0] % shape[1];
            warp->thread_index[2][lane] = thread / shape[0] / shape[1];
        }
    }
    return block;
}

static void start_block(Grid *grid, Block *block, const unsigned index[3], u32 number) {
    memcpy(block->index, index, sizeof block->index);
    block->number = number;
    block->longest = (PtxEffort){0};
    block->late_store = NULL;
    if (grid->follows_order)
        sync_reset_block(block, grid);
    forget_loaded_sectors(block);
    memset(block->shared, 0xff, grid->shared_bytes); // unwritten floats read as NaN
    taint_start_block(grid, block);
    block->live_warps = grid->warps_per_block;
    for (int barrier = 0; block->has_used_barriers && barrier < BARRIERS; barrier++)
        if (block->barriers[barrier].warps > 0)
            block->barriers[barrier] = (Barrier){0};
    for (unsigned warp = 0; warp < grid->warps_per_block; warp++) {
        unsigned threads = block_threads(grid->launch) - warp * LANES;
        warp_start(&block->warps[warp], threads >= LANES ? ALL_LANES : (1U << threads) - 1);
    }
}

static const Group *ready_group(const Warp *warp) {
    for (unsigned i = 0; i < warp->group_count; i++)
        if (warp->groups[i].state == GROUP_READY)
            return &warp->groups[i];
    return NULL;
}

static _Noreturn void stop_at_group(Warp *warp, const Group *group, PtxStatus status,
                                    const char *message) {
    warp->frame = group->frame;
    stop_launch(warp, group->op, first_lane(group->lanes), status, "%s", message);
}

static _Noreturn void stop_deadlocked(Block *block) {
    Warp *warp = block->warps;
    while (!warp->alive)
        warp++;
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == GROUP_AT_MEETING)
            stop_at_group(
                warp, group, PTX_DEADLOCK,
                "waits in a shuffle, a vote or a __syncwarp for lanes that its mask names, "
                "and that never arrive");
    stop_at_group(warp, &warp->groups[0], PTX_DEADLOCK,
                  "waits for other threads of its block that never arrive");
}

// Returns true when the block has finished, false when it gives way.
static bool run_block(Grid *grid, Block *block) {
    while (block->live_warps > 0) {
        Warp *polling = NULL;
        bool ran = false;
        for (unsigned index = 0; index < grid->warps_per_block; index++) {
            Warp *warp = &block->warps[index];
            if (!ready_group(warp))
                continue;
            ran = true;
            if (warp_run(warp))
                polling = warp;
        }
        if (!ran)
            stop_deadlocked(block);
        if (polling && grid->idle_turns > MOST_IDLE_TURNS && !grid->launch->may_park)
            stop_at_group(polling, ready_group(polling), PTX_DEADLOCK,
                          "polls memory that nothing will change");
        if (polling)
            return false;
    }
    return true;
}

// Counts x fastest. False after the last block.
static bool next_index(unsigned index[3], const unsigned limit[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (++index[axis] < limit[axis])
            return true;
        index[axis] = 0;
    }
    return false;
}

static u64 digest_of(u64 digest, const void *bytes, size_t size) {
    for (size_t at = 0; at + sizeof(u64) <= size; at += sizeof(u64)) {
        u64 word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        digest = (digest ^ word ^ digest >> 29) * 0x9e3779b97f4a7c15U;
    }
    return digest;
}

// How often a launch is resumed in vain is luck. So that must cost its threads nothing, and not
// decide which block goes on first.
static void undo_idle_slice(Grid *grid, bool was_idle) {
    Block *first = grid->head;
    for (Block *block = grid->head; block; block = block->next) {
        first = block->number < first->number ? block : first;
        for (Warp *warp = block->warps; warp < block->warps + grid->warps_per_block; warp++) {
            if (was_idle)
                warp->effort = warp->parked_effort;
            warp->parked_effort = warp->effort;
        }
    }
    while (grid->head != first) {
        grid->tail = grid->tail->next = grid->head;
        grid->head = grid->head->next;
        grid->tail->next = NULL;
    }
}

// Threads that are as they were at the last parking, with no memory changed, can only repeat.
static void park(Grid *grid, bool is_quiet) {
    PtxOutcome *outcome = grid->outcome;
    u64 digest = 0;
    u32 first = UINT32_MAX;
    for (const Block *block = grid->head; block; block = block->next) {
        for (Warp *warp = block->warps; warp < block->warps + grid->warps_per_block; warp++) {
            const Group *group = ready_group(warp);
            if (!group)
                continue;
            u64 own = digest_of(0, warp->stack, warp->stack ? LANES * warp->stack_size : 0);
            for (const Frame *frame = group->frame; frame; frame = frame->caller)
                own = digest_of(own, frame->registers, frame->function->register_bytes);
            digest += own;
            warp->frame = group->frame;
            if (block->number < first)
                outcome->where = describe_thread(warp, group->op, first_lane(group->lanes));
            first = block->number < first ? block->number : first;
        }
    }
    bool repeats = digest == grid->parked_digest && grid->progress == grid->parked_progress &&
                   !grid->has_read_clock;
    if (is_quiet)
        undo_idle_slice(grid, repeats);
    grid->has_read_clock = false;
    grid->parked_digest = digest;
    grid->parked_progress = grid->progress;
    outcome->status = PTX_PARKED;
    outcome->prospect = !is_quiet                            ? PTX_BUSY
                        : repeats                            ? PTX_STUCK
                        : grid->idle_turns > MOST_IDLE_TURNS ? PTX_TIRELESS
                                                             : PTX_COUNTING;
    outcome->waiting_blocks = grid->waiting;
    outcome->blocks_wait = !grid->all_started;
}

static bool can_start_block(const Grid *grid) {
    return !grid->all_started && (!grid->head || grid->waiting < grid->launch->resident_blocks);
}

static Block *next_block(Grid *grid) {
    Block *block = grid->head;
    if (can_start_block(grid)) {
        block = grid->spare ? grid->spare : create_block(grid);
        grid->spare = block->next;
        start_block(grid, block, grid->next_index, grid->started++);
        grid->all_started = !next_index(grid->next_index, grid->launch->grid);
    } else {
        grid->head = block->next;
        grid->waiting--;
    }
    return block;
}

static void run_blocks(Grid *grid) {
    for (unsigned turns = 0, quiet_turns = 0; !grid->all_started || grid->head;) {
        u64 progress = grid->progress;
        bool starts = can_start_block(grid);
        Block *block = next_block(grid);
        if (run_block(grid, block)) {
            if (grid->handoff)
                handoff_end_block(grid, block);
            block->next = grid->spare;
            grid->spare = block;
            turns = quiet_turns = 0;
            continue;
        }
        block->next = NULL;
        *(grid->head ? &grid->tail->next : &grid->head) = block;
        grid->tail = block;
        grid->waiting++;
        turns += !starts;
        quiet_turns = starts || grid->progress != progress ? 0 : quiet_turns + 1;
        bool is_quiet = quiet_turns > 2 * grid->waiting + QUIET_TURNS;
        if (grid->launch->may_park && (is_quiet || turns > 2 * grid->waiting + LONGEST_SLICE))
            return park(grid, is_quiet);
    }
}

static void run_end_blocks(Grid *grid) {
    const unsigned *size = grid->launch->grid;
    const unsigned ends[2][3] = {{size[0] - 1, size[1] - 1, size[2] - 1}, {0}};
    Block *block = create_block(grid);
    for (u32 end = 0; end < 2; end++) {
        start_block(grid, block, ends[end], end);
        if (!run_block(grid, block))
            return; // it waits for blocks that will never run
    }
}

// Reports what each memory instruction did, and forgets this launch's regions and frames.
static void finish_function(Function *function, PtxOutcome *outcome) {
    function->spare_frames = NULL;
    if (function->gpu_registers > outcome->counts.registers)
        outcome->counts.registers = function->gpu_registers;
    FOR_EACH (op, function->code) {
        if (!op->site)
            continue;
        if (op->site->traffic.sectors)
            PUSH(outcome->traffic, op->site->traffic);
        op->site->traffic.bytes = op->site->traffic.sectors = 0;
        op->site->unwritten_region = op->site->region = NULL;
    }
}

static void free_grid(Grid *grid) {
    sync_free(grid);
    LIST_FREE(grid->racing_lines);
    LIST_FREE(grid->divergent_lines);
    FOR_EACH (block, grid->blocks) {
        forget_loaded_sectors(*block);
        for (unsigned warp = 0; warp < grid->warps_per_block; warp++)
            free((*block)->warps[warp].stack);
        free((*block)->warps);
        free((*block)->shared);
        free(*block);
    }
    FOR_EACH (frame, grid->frames)
        free(*frame);
    LIST_FREE(grid->blocks);
    LIST_FREE(grid->frames);
    LIST_FREE(grid->spare_frames);
    history_free(&grid->own_history);
    free(grid);
}

// Other launches will use what the functions and the history hold between launches.
static void keep_shared_state(Grid *grid) {
    FOR_EACH (symbol, grid->launch->kernel->function->reachable)
        if ((*symbol)->function)
            PUSH(grid->spare_frames, (*symbol)->function->spare_frames);
    if (grid->history != &grid->own_history) {
        grid->own_history = *grid->history;
        *grid->history = (AccessHistory){0};
        grid->history = &grid->own_history;
    }
}

static void run_slice(Grid *grid) {
    const PtxLaunch *launch = grid->launch;
    PtxOutcome *outcome = grid->outcome;
    // The program may have changed its own rounding, or flush subnormals; its GPU would not.
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    if (setjmp(grid->on_stop) == 0)
        (launch->ends_only ? run_end_blocks : run_blocks)(grid);
    fesetenv(&host_environment);
    forget_current_line();

    outcome->parked = outcome->status == PTX_PARKED ? grid : NULL;
    if (outcome->parked)
        keep_shared_state(grid);
    if (grid->handoff)
        (outcome->parked ? handoff_publish : handoff_finish)(grid);
    FOR_EACH (symbol, launch->kernel->function->reachable)
        if ((*symbol)->function)
            finish_function((*symbol)->function, outcome);
    if (!outcome->parked)
        free_grid(grid);
}

void ptx_run(const PtxLaunch *launch, PtxOutcome *outcome) {
    *outcome = (PtxOutcome){.status = PTX_FINISHED};
    Grid *grid = NEW(Grid);
    grid->launch = launch;
    grid->outcome = outcome;
    grid->shared_bytes =
        kernel_place_shared(launch->kernel->function) + launch->dynamic_shared_bytes;
    grid->warps_per_block = (block_threads(launch) + LANES - 1) / LANES;
    grid->checks = launch->host.race != NULL;
    grid->history = global_history();
    grid->follows_values = grid->checks && launch->host.unwritten_loaded;
    grid->follows_order = grid->checks || launch->host.flags;
    FOR_EACH (each, launch->kernel->function->reachable) {
        const Function *function = (*each)->function;
        grid->orders_in_part |= function && function->orders_in_part;
        grid->follows_caches |= grid->checks && function && function->polls_without_acquiring;
    }
    grid->watched_shared_bytes = grid->follows_order ? grid->shared_bytes : 0;
    if (launch->host.flags)
        handoff_start(grid);
    run_slice(grid);
}

void ptx_resume(PtxOutcome *outcome) {
    Grid *grid = outcome->parked;
    Frame **spare = grid->spare_frames.items;
    FOR_EACH (symbol, grid->launch->kernel->function->reachable)
        if ((*symbol)->function)
            (*symbol)->function->spare_frames = *spare++;
    grid->spare_frames.count = 0;
    outcome->status = PTX_FINISHED;
    outcome->where = (PtxThread){0};
    outcome->polls = false;
    run_slice(grid);
}
