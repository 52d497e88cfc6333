#include "sim/ptx/check/pending_copies.h"

#include "sim/ptx/check/race_compare.h"
#include "sim/ptx/check/taint.h"

enum { CELL_BYTES = 4, MOST_THREADS = 1024 };

typedef struct {
    const PtxLine *line; // NULL if no copy has gone here
    u32 thread, group;
} CopiedCell;

typedef struct PendingCopies {
    u32 committed[MOST_THREADS], handed[MOST_THREADS], complete[MOST_THREADS]; // counts of groups
    bool any_handed;
    CopiedCell cells[];
} PendingCopies;

static u32 thread_of(const Warp *warp, int lane) {
    return warp->index * LANES + (u32)lane;
}

void copy_begins(Warp *warp, const Op *op, int lane, const uint8_t *to) {
    Block *block = warp->block;
    if (!warp->grid->checks || !is_in_shared(warp, to))
        return;
    size_t cells = warp->grid->shared_bytes / CELL_BYTES + 1;
    if (!block->copies)
        block->copies = allocate(1, sizeof(PendingCopies) + cells * sizeof(CopiedCell));
    u32 thread = thread_of(warp, lane);
    for (size_t at = 0; at < op->size; at += CELL_BYTES)
        block->copies->cells[((size_t)(to - block->shared) + at) / CELL_BYTES] =
            (CopiedCell){user_line(warp, op), thread, block->copies->committed[thread]};
}

void copies_commit(Warp *warp) {
    PendingCopies *copies = warp->block->copies;
    FOR_LANES_IN (lane, copies ? warp->active : 0)
        copies->committed[thread_of(warp, lane)]++;
}

void copies_await(Warp *warp, u32 groups_left) {
    PendingCopies *copies = warp->block->copies;
    FOR_LANES_IN (lane, copies ? warp->active : 0) {
        u32 thread = thread_of(warp, lane);
        if (copies->committed[thread] - copies->complete[thread] > groups_left)
            copies->complete[thread] = copies->committed[thread] - groups_left;
    }
}

void copies_hand_to_barrier(Warp *warp) {
    PendingCopies *copies = warp->block->copies;
    FOR_LANES_IN (lane, copies ? warp->active : 0) {
        copies->handed[thread_of(warp, lane)] = ++copies->committed[thread_of(warp, lane)];
        copies->any_handed = true;
    }
}

void copies_note_phase(const Warp *warp) {
    PendingCopies *copies = warp->block->copies;
    if (!copies || !copies->any_handed)
        return;
    copies->any_handed = false;
    for (u32 thread = 0; thread < warp->grid->warps_per_block * LANES; thread++)
        if (copies->complete[thread] < copies->handed[thread])
            copies->complete[thread] = copies->handed[thread];
}

void check_pending_copies(Warp *warp, const StridedAccess *read) {
    const PendingCopies *copies = warp->block->copies;
    const PtxLaunch *launch = warp->grid->launch;
    u32 start = (u32)read->address, end = start + read->width + (read->lanes - 1U) * read->stride;
    for (u32 at = start; at < end; at = (at / CELL_BYTES + 1) * CELL_BYTES) {
        const CopiedCell *cell = &copies->cells[at / CELL_BYTES];
        if (!cell->line || cell->group < copies->complete[cell->thread])
            continue;
        int lane = read->first + (read->stride ? (int)(at - start) / read->stride : 0);
        PtxRace race = {
            {thread_at(launch, *cell->line, read->block, cell->thread), .write = true},
            {.where = thread_at(launch, *read->line, read->block, thread_of(warp, lane))},
            PTX_SHARED,
            at,
            .same_block = true,
            .cause = PTX_COPY_PENDING};
        return report_race_once(warp->grid, &race);
    }
}
