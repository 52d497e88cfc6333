#include "sim/ptx/check/handoff_state.h"
#include "sim/ptx/check/race_check.h"

void handoff_start(Grid *grid) {
    grid->handoff = NEW(Handoff);
}

void handoff_end_block(Grid *grid, const Block *block) {
    if (block->number < grid->handoff->blocks.count)
        grid->handoff->blocks.items[block->number].is_private =
            !block->sync.has_fenced && !grid->handoff->blocks.items[block->number].has_released;
}

static void acquire(Warp *warp, u32 lanes, PtxFlag flag, bool glimpses) {
    Handoff *handoff = warp->grid->handoff;
    const PtxHost *host = &warp->grid->launch->host;
    u64 address = flag.region->base + flag.offset;
    uintptr_t place = (uintptr_t)number_map_get(&handoff->flags_read, address);
    PtxPiece latest = place ? handoff->latest_news.items[place - 1] : 0;
    PtxPiece piece = host->flags->acquire(host->context, flag, latest);
    if (!piece)
        return;
    if (!place) {
        PUSH(handoff->latest_news, 0);
        *number_map_slot(&handoff->flags_read, address) =
            (void *)(place = handoff->latest_news.count);
    }
    handoff->latest_news.items[place - 1] = piece > latest ? piece : latest;
    Knowledge news = {0};
    vector_clock_raise(&news.past, key_of_news(place - 1), piece);
    sync_depart(warp, lanes, &news, glimpses);
    knowledge_clear(&news);
}

static void release(Warp *warp, u32 lanes, const Op *op, PtxFlag flag) {
    Handoff *handoff = warp->grid->handoff;
    u64 address = flag.region->base + flag.offset;
    if ((!any_has_covered(warp, lanes, SCOPE_GRID) && !op->signals) ||
        flag.region->base == warp->grid->launch->grid_workspace)
        return;
    Release *record = TABLE_AT(&handoff->releases, address, Release);
    record->flag = flag;
    record->system_wide |= op->system_wide;
    add_covered(warp, lanes, SCOPE_GRID, &record->for_gpu);
    if (op->system_wide)
        add_covered(warp, lanes, SCOPE_SYSTEM, &record->for_all);
    for (int by = 0; by < SETTLINGS; by++)
        add_covered(warp, lanes, cover_of((Settling)by), &record->settled[by]);
    if (!record->is_due)
        PUSH(handoff->due, record);
    record->is_due = true;
    BlockLog *log = &handoff->blocks.items[warp->block->number];
    if (!log->has_signalled)
        PUSH(handoff->signallers, warp->block->number);
    log->has_signalled = log->has_released = true;
}

// The answer to a signal may have told the thread that the transfer is over. Only the whole run's
// trace can show that.
static void check_open_transfers(Warp *warp, const StridedAccess *access, u32 lanes,
                                 bool is_atomic) {
    Handoff *handoff = warp->grid->handoff;
    const Audience *audience = audience_of(handoff, past_of(warp, first_lane(lanes)));
    PtxMarks marks = {0};
    PtxPieces after = {0};
    transfers_check(&handoff->open, warp, access, lanes, is_atomic, audience, &marks.transfers,
                    &after);
    if (after.count == 0)
        return;
    const PtxHost *host = &warp->grid->launch->host;
    FOR_EACH (piece, audience->news)
        PUSH(after, *piece);
    host->flags->mark(host->context, &marks, &after);
    LIST_FREE(marks.transfers);
    LIST_FREE(after);
}

void handoff_open(Warp *warp, const Op *op, int lane, const PtxTransfer *transfer) {
    Handoff *handoff = warp->grid->handoff;
    transfers_add(&handoff->open, warp, op, lane, transfer,
                  audience_of(handoff, past_of(warp, lane)));
}

void handoff_name_signal(Warp *warp, int lane, u64 address) {
    transfers_name_signal(&warp->grid->handoff->open, warp, lane, address);
}

void handoff_settle(Warp *warp, Settling by) {
    sync_settle(warp, by);
    add_covered(warp, warp->active, cover_of(by), &warp->grid->handoff->settled[by]);
}

void handoff_access(Warp *warp, const Op *op, const StridedAccess *access) {
    PtxRegion *region = op->site->region;
    u64 offset = access->address - region->base;
    int flags = !op->on_flag ? 0 : access->stride ? access->lanes : 1;
    u32 lanes = (u32)((1ULL << access->lanes) - 1) << access->first;
    for (int i = 0; i < flags && op->acquires; i++)
        acquire(warp, access->stride ? 1U << (access->first + i) : lanes,
                (PtxFlag){region, offset + (u64)i * access->stride, op->size, NULL}, op->glimpses);
    bool write = !only_reads(access->kind);
    PtxTouch touch = {region,
                      offset,
                      access->width,
                      write,
                      op->on_flag || op->role == ROLE_ATOMIC,
                      op->system_wide,
                      op->role == ROLE_ATOMIC};
    for (u32 left = warp->grid->handoff->open.rows.count > 0 ? lanes : 0, alike; left;
         left &= ~alike) {
        alike = left & group_of(&warp->sync.groups, first_lane(left))->lanes;
        check_open_transfers(warp, access, alike, touch.atomic);
    }
    log_access(warp,
               (Entry){touch, .lanes = lanes, .first = access->first, .stride = access->stride,
                       .is_plain_load = !op->strong && access->kind == ACCESS_READ});
    for (int i = 0; i < flags && write && op->role != ROLE_ATOMIC; i++)
        if (!(warp->grid->idle_lanes >> (access->first + i) & 1))
            release(warp, access->stride ? 1U << (access->first + i) : lanes, op,
                    (PtxFlag){region, offset + (u64)i * access->stride, op->size, NULL});
}

void handoff_update(Warp *warp, const Op *op, int lane, const uint8_t *bytes) {
    u64 address = watched_address(warp, op, bytes);
    PtxRegion *region = op->site->region;
    if (op->on_flag && address && address < WINDOWS)
        release(warp, 1U << lane, op, (PtxFlag){region, address - region->base, op->size, NULL});
}

void handoff_acquire(Warp *warp, int lane, PtxFlag flag) {
    acquire(warp, 1U << lane, flag, false);
    PtxTouch touch = {flag.region, flag.offset, flag.size, false, true, true, false};
    log_access(warp, (Entry){touch, .lanes = 1U << lane, .first = (u8)lane});
}

static void tell_remaining_transfers(Grid *grid) {
    Handoff *handoff = grid->handoff;
    cut_all_settled(grid, handoff->settled);
    if (handoff->open.untold.count > 0)
        transfers_tell(&handoff->open, grid, NULL, &(PtxMarks){0}, &handoff->latest_news);
    transfers_free(&handoff->open);
}

void handoff_finish(Grid *grid) {
    Handoff *handoff = grid->handoff;
    handoff_publish(grid);
    record_all(grid);
    tell_remaining_transfers(grid);
    FOR_EACH (value, handoff->releases.values) {
        vector_clock_copy(&((Release *)*value)->for_gpu, NULL);
        vector_clock_copy(&((Release *)*value)->for_all, NULL);
    }
    vector_clock_copy(&handoff->last_past, NULL);
    FOR_EACH (value, handoff->audiences.values)
        LIST_FREE(((Audience *)*value)->news);
    table_free(&handoff->audiences);
    table_free(&handoff->releases);
    LIST_FREE(handoff->blocks);
    LIST_FREE(handoff->overflow);
    LIST_FREE(handoff->due);
    LIST_FREE(handoff->signallers);
    number_map_clear(&handoff->flags_read, NULL);
    LIST_FREE(handoff->latest_news);
    free(handoff);
    grid->handoff = NULL;
}
