// This folder holds the state of a launch in progress: grid, blocks, warps and call frames, and
// what the checks remember of them.
//
// A warp's lanes that are not running stand in groups, each at one operation in one frame. The
// scheduler always runs the deepest frame's earliest group, which brings diverged lanes together
// again where their paths join.
#ifndef HALOLAB_SIM_PTX_STATE_STATE_H
#define HALOLAB_SIM_PTX_STATE_STATE_H

#include "sim/ptx/state/history.h"
#include "sim/ptx/state/knowledge.h"

#include <setjmp.h>

enum { BARRIERS = 16, WIDEST_ACCESS = 32, CACHED_SECTORS = 1024, FOLLOWED_ROWS = 8 };

typedef struct Block Block;
typedef struct Grid Grid;

// The lanes of a register whose values came from never-written memory.
typedef struct {
    u32 lanes;
    Mark mark;
} Taint;

enum { REGISTER_UNIT = LANES * sizeof(u32) };

typedef struct Frame {
    Function *function;
    struct Frame *caller; // or the next spare frame
    const Op *call;
    u32 lanes; // those that have not returned
    unsigned depth;
    size_t stack_base, allocated; // alloca adds to the function's own variables
    Taint *taints;                // for each REGISTER_UNIT of the registers
    bool has_taints;
    _Alignas(64) char registers[];
} Frame;

typedef enum {
    GROUP_READY,
    GROUP_SPINNING,   // gave way to others while polling memory
    GROUP_AT_MEETING, // at a shuffle, vote or __syncwarp, waiting for other lanes
    GROUP_AT_BARRIER,
} GroupState;

typedef struct {
    Frame *frame;
    const Op *op;
    u32 lanes;
    GroupState state;
} Group;

typedef struct {
    unsigned warps, expected_warps; // 0 expects every live warp
    unsigned threads, true_threads; // for the barriers that reduce a predicate
    const Op *op;                   // the first __syncthreads() at which a thread waits, or NULL
    const Frame *frame;             // in which it waits
    unsigned thread;
    Knowledge knowledge;
} Barrier;

struct Block {
    struct Block *next; // in the queue of resident blocks
    unsigned index[3];
    u32 number; // counting through the grid
    uint8_t *shared;
    Warp *warps;
    unsigned live_warps;
    bool has_used_barriers;
    Barrier barriers[BARRIERS];
    PtxEffort longest;    // of its warps that have left
    const Op *late_store; // since the last barrier: see check/skipped_barrier.h
    unsigned late_thread;
    BlockSync sync;
    struct PendingCopies *copies; // NULL until it has used cp.async
    struct LoadedSectors *loaded; // since its last fence, or NULL: see check/stale_loads.h
    AccessHistory history;        // of its shared memory, since its last barrier
};

// The past holds all the plain writes to those bytes of a row.
typedef struct {
    RowBytes bytes;
    u64 row_address;
    VectorClock *past;
} FollowedStores;

struct Grid {
    const PtxLaunch *launch;
    PtxOutcome *outcome;
    size_t shared_bytes;
    unsigned warps_per_block;
    u64 progress; // rises whenever something happens that a polling thread could be waiting for
    u64 idle_turns;
    LIST(Block *) blocks;
    LIST(Frame *) frames;
    jmp_buf on_stop;
    u32 cached[CACHED_SECTORS]; // what scattered loads have lately fetched (check/traffic.c)

    bool checks;         // for races and divergent barriers
    bool follows_values; // that were never written
    bool orders_in_part; // by more than barriers of whole blocks and warps
    bool follows_order;  // of its threads: for those checks, or to cut it into pieces
    bool follows_caches; // since it reads a flag in a way that does not empty them
    size_t watched_shared_bytes;
    AccessHistory *history;
    uint8_t before_store[LANES * WIDEST_ACCESS];
    const uint8_t *after_store;
    // The lanes of a strong store that found its bytes unwritten, or as it leaves them. A reader
    // could have seen that value before, so they release nothing.
    u32 idle_lanes;
    bool has_idle_release; // after a fence
    NumberMap signals;     // by address: what threads have passed on there
    NumberMap freed_locks; // as a block's, for global memory
    bool has_barged;       // a thread has read one that it could have read earlier
    FollowedStores followed[FOLLOWED_ROWS];
    LIST(PtxLine) racing_lines, divergent_lines;
    bool has_assumed_mask;
    bool poison_is_data; // a thread has stored the value that unwritten locals have
    bool has_waiters;    // a warp has waited at a word that this launch releases
    bool origins_reported[MARK_ORIGIN + 1];
    bool origins_of_spares[MARK_ORIGIN + 1]; // see check/unset_registers.h
    struct Handoff *handoff;                 // NULL unless the kernel is told of in pieces

    // The blocks that are resident and have given way, in a queue.
    Block *head, *tail, *spare;
    unsigned next_index[3], waiting, started;
    bool all_started, has_read_clock;
    bool lacks_workspace; // that a grid's barrier has asked for
    // While it is parked:
    AccessHistory own_history;
    LIST(Frame *) spare_frames; // of each reachable function
    u64 parked_progress, parked_digest;
};

typedef struct {
    const Op *op;
    u64 progress;
    PtxEffort effort;
} Poll;

struct Warp {
    _Alignas(64) u32 thread_index[3][LANES];
    Grid *grid;
    Block *block;
    unsigned index;
    u32 alive;

    Frame *frame; // of the running lanes
    u32 active;
    const Op *segment; // where the running lanes last jumped to, for counting effort
    Group groups[LANES];
    unsigned group_count;
    int barrier; // the one at which the whole warp has arrived, or -1

    uint8_t *stack; // lane after lane
    size_t stack_size;

    unsigned loops;
    bool polled, yields; // it has looked at what others may change; it has nothing better to do
    bool repeats;        // its next access looks again, with nothing changed, and so is free
    bool sees_signal; // it has last looked at a word that this launch releases, and that is no lock
    bool may_hold_lock; // by its last atomic
    bool pauses;        // all its lanes, until the other warps have had a turn
    u64 polled_address, seen_progress, paused_progress;
    u32 answered; // lanes whose library call has returned, and that wait for the others in it
    Poll last_poll;
    PtxEffort effort, parked_effort;
    u64 waited_cycles, wait_began, progress_at_clock;

    WarpSync sync;
    bool tainted; // see check/taint.h
};

// A function from the toolchain's headers has no line of the user's; its caller has.
static inline const PtxLine *user_line(const Warp *warp, const Op *op) {
    for (const Frame *frame = warp->frame; !op->line.file && frame && frame->call;
         frame = frame->caller)
        op = frame->call;
    return &op->line;
}

static inline size_t stack_top(const Frame *frame) {
    return frame->stack_base + frame->function->local_bytes + frame->allocated;
}

static inline uint8_t *lane_stack(const Warp *warp, int lane) {
    return warp->stack + (size_t)lane * warp->stack_size;
}

// The address of an operation whose first input is one.
static inline u64 operand_address(const Op *op, const Warp *warp, int lane) {
    bool wide = has_wide_addresses((StateSpace)op->space);
    u64 address = get_lane(warp->frame->registers + op->in[0], wide, lane) + (u64)op->value;
    return wide ? address : (u32)address;
}

PtxThread thread_at(const PtxLaunch *launch, PtxLine line, u32 block, unsigned thread);
PtxThread describe_thread(const Warp *warp, const Op *op, int lane);
_Noreturn PRINTF_LIKE(5) void stop_launch(Warp *warp, const Op *op, int lane, PtxStatus status,
                                          const char *format, ...);

#endif
