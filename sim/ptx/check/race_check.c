#include "sim/ptx/check/race_check.h"

#include "sim/ptx/check/handoff.h"
#include "sim/ptx/check/pending_copies.h"
#include "sim/ptx/check/race_compare.h"
#include "sim/ptx/check/signals.h"

enum { MOST_DEFERRED_BY_BLOCK = 1 << 15 };

ALWAYS_INLINE bool has_traits_that_race(const AccessHistory *history) {
    return history->has_narrow || history->count_kinds == (1 << ACCESS_READ | 1 << ACCESS_ATOMIC);
}

ALWAYS_INLINE bool may_race_by_traits(const AccessHistory *history, const HistoryRow *row,
                                      const StridedAccess *access) {
    if (!has_traits_that_race(history))
        return false;
    return access->kind == ACCESS_READ ? row->newest[LIST_STRONG]
                                       : history->has_narrow || row->newest[LIST_READS];
}

// Inlined for each kind of access, and again for single lanes, which stay within a row.
ALWAYS_INLINE void check_rows(Warp *warp, AccessHistory *history, const StridedAccess *access) {
    u32 length = access->width + (u32)(access->lanes - 1) * access->stride;
    u64 row_address = access->address / ROW_BYTES * ROW_BYTES;
    int start = (int)(access->address % ROW_BYTES), end = start + (int)length;
    do {
        AccessRecord record = {
            .bytes = access->lanes == 1
                         ? (RowBytes)((1ULL << access->width) - 1) << start
                         : bytes_between(start > 0 ? start : 0, end < ROW_BYTES ? end : ROW_BYTES),
            .line = access->line,
            .block = access->block,
            .time = access->time,
            .lanes = access->stride ? 0 : ALL_LANES >> (LANES - access->lanes) << access->first,
            .origin = (s16)(access->stride ? start - access->first * access->stride : 0),
            .stride = access->stride,
            .warp = access->warp,
            .kind = access->kind,
            .traits = access->traits};
        HistoryRow *row = row_address >= WINDOWS ? shared_row(history, (u32)row_address / ROW_BYTES)
                                                 : global_row(history, row_address / ROW_BYTES);
        bool meets_any = is_data_write(access->kind) || may_race_by_traits(history, row, access);
        if ((meets_any ? row->written | row->used : row->written) & record.bytes) {
            Piece piece = {warp, history, access->address, length, row_address, {0}};
            copy_record(&piece.record, &record);
            compare_with_row(&piece, row);
        }
        u32 *crowded = history_add(history, row, &record);
        // Fences and named barriers may order the latest accesses before a write, and not an
        // earlier.
        if (crowded)
            (warp->grid->orders_in_part ? history_drop_repeats : history_thin)(history, crowded);
        row_address += ROW_BYTES;
        start -= ROW_BYTES;
        end -= ROW_BYTES;
    } while (access->lanes > 1 && end > 0);
}

__attribute__((noinline)) static void enter_deferred(Warp *warp, AccessHistory *history) {
    size_t count = history->deferred.count;
    history->deferred.count = 0;
    for (size_t i = 0; i < count; i++)
        check_rows(warp, history, &history->deferred.items[i]);
}

// In shared memory, what follows a barrier is mostly reads or atomics alone. In global memory, most
// buffers that are written are not read, and each of their bytes is written once.
ALWAYS_INLINE bool can_defer(const Warp *warp, const Op *op, const AccessHistory *history,
                             const StridedAccess *access) {
    if (access->address >= WINDOWS)
        return access->kind != ACCESS_WRITE && !history->has_writes && !op->strong &&
               !has_traits_that_race(history) && !warp->block->sync.has_knowledge &&
               history->deferred.count < MOST_DEFERRED_BY_BLOCK;
    const PtxRegion *region = op->site->region;
    return access->kind == ACCESS_WRITE && !region->rewritten && byte_set_is_empty(&region->read) &&
           byte_set_is_empty(&region->updated) && byte_set_is_empty(&region->system_updated);
}

// The lanes of one instruction that update one word count as one step. Taken in turn, each would
// need clocks of its own.
static void signal_by_atomic(Warp *warp, const Op *op, int lane, u64 address) {
    u64 own = operand_address(op, warp, lane);
    u32 same = 0;
    FOR_LANES_IN (other, warp->active) {
        if (operand_address(op, warp, other) != own)
            continue;
        if (other < lane)
            return;
        same |= 1U << other;
    }
    sync_signal(warp, same, ACCESS_ATOMIC, address, op->size);
}

ALWAYS_INLINE void check_access(Warp *warp, const Op *op, AccessKind kind, u64 address, u32 width,
                                u32 stride, int first, int lanes) {
    Block *block = warp->block;
    AccessHistory *history = address >= WINDOWS ? &block->history : warp->grid->history;
    bool may_signal = block->sync.has_knowledge || warp->grid->signals.count;
    if (kind == ACCESS_ATOMIC && may_signal)
        signal_by_atomic(warp, op, first, address);
    else if (kind == ACCESS_STRONG_WRITE || (kind >= ACCESS_STRONG_READ && may_signal))
        for (int i = 0; i < (stride ? lanes : 1); i++)
            sync_signal(warp, (stride ? 1U << i : ALL_LANES >> (LANES - lanes)) << first, kind,
                        address + (u64)i * stride, width);
    StridedAccess access = {
        address,    user_line(warp, op), block->number, block->sync.time, (u8)width,
        (u8)stride, (u8)first,           (u8)lanes,     (u8)warp->index,  kind,
        op->traits};
    if (warp->grid->handoff && address < WINDOWS)
        handoff_access(warp, op, &access);
    if (!warp->grid->checks)
        return;
    if (address >= WINDOWS && block->copies && only_reads(kind))
        check_pending_copies(warp, &access);
    if ((kind == ACCESS_READ || kind == ACCESS_ATOMIC) && op->traits & TRAIT_COUNT)
        history->count_kinds |= (u8)(1 << kind);
    if (kind >= ACCESS_STRONG_READ && op->traits & TRAIT_NARROW && address < WINDOWS)
        history->has_narrow = true;
    if (can_defer(warp, op, history, &access)) {
        if (history->deferred.count == MOST_RECORDS)
            history_forget(history);
        PUSH(history->deferred, access);
        return;
    }
    if (history->deferred.count > 0)
        enter_deferred(warp, history);
    // Deferred accesses race with nothing, so forgetting them matters only once another kind comes.
    warp->grid->outcome->forgot_accesses |= history->forgot;
    history->has_writes |= is_data_write(kind);
    check_rows(warp, history, &access);
}

ALWAYS_INLINE void check_run(Warp *warp, const Op *op, AccessKind plain, AccessKind strong,
                             u64 address, u32 stride, int first, int lanes) {
    u32 width = (u32)op->size * op->count;
    if (op->strong && op->as_data && address >= WINDOWS)
        strong = plain == ACCESS_WRITE ? ACCESS_VOLATILE_WRITE : ACCESS_READ;
    if (op->strong)
        check_access(warp, op, strong, address, width, stride, first, lanes);
    else if (lanes == 1)
        check_access(warp, op, plain, address, width, 0, first, 1);
    else
        check_access(warp, op, plain, address, width, stride, first, lanes);
}

void check_load(Warp *warp, const Op *op, u64 address, u32 stride, int first, int lanes) {
    check_run(warp, op, ACCESS_READ, ACCESS_STRONG_READ, address, stride, first, lanes);
}

void check_store(Warp *warp, const Op *op, u64 address, u32 stride, int first, int lanes) {
    check_run(warp, op, ACCESS_WRITE, ACCESS_STRONG_WRITE, address, stride, first, lanes);
}

void check_atomic(Warp *warp, const Op *op, int lane, const uint8_t *bytes) {
    u64 address = watched_address(warp, op, bytes);
    if (address)
        check_access(warp, op, ACCESS_ATOMIC, address, op->size, 0, lane, 1);
}

void check_piece(Warp *warp, const Op *op, int lane, const uint8_t *bytes, const uint8_t *stored,
                 u32 length) {
    u64 address = watched_address(warp, op, bytes);
    memcpy(warp->grid->before_store, bytes, length);
    warp->grid->after_store = stored;
    if (address)
        check_access(warp, op, stored ? ACCESS_WRITE : ACCESS_READ, address, length, 0, lane, 1);
}
