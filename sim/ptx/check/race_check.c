#include "sim/ptx/check/race_check.h"

#include "sim/ptx/check/handoff.h"
#include "sim/ptx/check/pending_copies.h"
#include "sim/ptx/check/race_compare.h"
#include "sim/ptx/check/signals.h"
#include "sim/ptx/check/stale_loads.h"
#include "sim/ptx/check/synchronisation.h"
#include "sim/ptx/check/volatile_locks.h"

enum { MOST_DEFERRED_BY_BLOCK = 1 << 15 };

ALWAYS_INLINE bool has_traits_that_race(const AccessHistory *history) {
    return history->has_narrow || history->read_traits & history->write_traits;
}

// The bytes of the row at which the access may race.
ALWAYS_INLINE RowBytes contested_bytes(const AccessHistory *history, const HistoryRow *row,
                                       AccessKind kind) {
    bool by_traits = has_traits_that_race(history);
    RowBytes bytes = row->bytes[LIST_WRITES];
    if (is_data_write(kind) || (by_traits && kind != ACCESS_READ))
        bytes |= row->bytes[LIST_READS];
    if (is_data_write(kind) || (by_traits && (kind == ACCESS_READ || history->has_narrow)))
        bytes |= row->bytes[LIST_STRONG];
    return bytes;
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
        if (contested_bytes(history, row, access->kind) & record.bytes) {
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

// Lanes that update one word in one instruction follow only those before them. That gives each a
// clock of its own, so they go as one where it makes no difference.
static void signal_by_atomic(Warp *warp, const Op *op, int lane, u64 address) {
    if (!op->result_unused && (any_has_covered(warp, warp->active, SCOPE_BLOCK) ||
                               any_has_covered(warp, warp->active, SCOPE_GRID)))
        return sync_signal(warp, op, 1U << lane, ACCESS_ATOMIC, address, op->size);
    u64 own = operand_address(op, warp, lane);
    u32 same = 0;
    FOR_LANES_IN (other, warp->active) {
        if (operand_address(op, warp, other) != own)
            continue;
        if (other < lane)
            return;
        same |= 1U << other;
    }
    sync_signal(warp, op, same, ACCESS_ATOMIC, address, op->size);
}

// An algorithm that works in place, such as thrust::unique, stores the values that stay where they
// are, while another block may be reading them.
ALWAYS_INLINE bool is_librarys_idle_store(const Warp *warp, const StridedAccess *access) {
    return !access->line->file && access->address < WINDOWS &&
           memcmp(warp->grid->before_store, warp->grid->after_store,
                  access->width + (size_t)(access->lanes - 1) * access->stride) == 0;
}

ALWAYS_INLINE void check_access(Warp *warp, const Op *op, AccessKind kind, u64 address, u32 width,
                                u32 stride, int first, int lanes) {
    Block *block = warp->block;
    AccessHistory *history = address >= WINDOWS ? &block->history : warp->grid->history;
    bool may_signal = block->sync.has_knowledge || warp->grid->signals.count;
    if (kind >= ACCESS_STRONG_READ)
        note_possible_lock(warp, op, kind, address, first, lanes);
    if (kind == ACCESS_ATOMIC && may_signal)
        signal_by_atomic(warp, op, first, address);
    else if (kind == ACCESS_STRONG_WRITE || (kind >= ACCESS_STRONG_READ && may_signal))
        for (int i = 0; i < (stride ? lanes : 1); i++)
            sync_signal(warp, op, (stride ? 1U << i : ALL_LANES >> (LANES - lanes)) << first, kind,
                        address + (u64)i * stride, width);
    StridedAccess access = {
        address,    user_line(warp, op), block->number, block->sync.time, (u8)width,
        (u8)stride, (u8)first,           (u8)lanes,     (u8)warp->index,  kind,
        op->traits};
    if (warp->grid->handoff && address < WINDOWS)
        handoff_access(warp, op, &access);
    if (!warp->grid->checks || (kind == ACCESS_WRITE && is_librarys_idle_store(warp, &access)))
        return;
    if (address >= WINDOWS && block->copies && only_reads(kind))
        check_pending_copies(warp, &access);
    if (kind == ACCESS_READ)
        history->read_traits |= op->traits;
    else if (kind == ACCESS_ATOMIC || kind == ACCESS_STRONG_WRITE)
        history->write_traits |= op->traits;
    if (kind >= ACCESS_STRONG_READ && op->traits & TRAIT_NARROW && address < WINDOWS)
        history->has_narrow = true;
    bool is_cached = warp->grid->follows_caches && address < WINDOWS;
    if (!is_cached && can_defer(warp, op, history, &access)) {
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
    if (is_cached)
        check_stale_load(warp, op, &access);
}

ALWAYS_INLINE void check_run(Warp *warp, const Op *op, AccessKind plain, AccessKind strong,
                             u64 address, u32 stride, int first, int lanes) {
    u32 width = (u32)op->size * op->count;
    if (op->strong && op->as_data && address >= WINDOWS)
        strong = plain == ACCESS_WRITE ? ACCESS_VOLATILE_WRITE : ACCESS_READ;
    else if (op->strong && op->traits & TRAIT_DATA && plain == ACCESS_READ && address < WINDOWS)
        strong = ACCESS_READ;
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

static void add_idle_lanes(Warp *warp, const Op *op, u32 stride, int first, int lanes) {
    Grid *grid = warp->grid;
    if (grid->launch->kernel->uses_library)
        return (void)(grid->idle_lanes = 0);
    for (int i = 0; i < lanes; i++) {
        size_t at = (size_t)i * stride;
        bool is_same =
            !memcmp(grid->before_store + at, grid->after_store + at, (size_t)op->size * op->count);
        grid->idle_lanes |= (u32)is_same << (first + i);
    }
    grid->has_idle_release |= op->on_flag && warp->block->sync.has_fenced && grid->idle_lanes;
}

void check_store(Warp *warp, const Op *op, u64 address, u32 stride, int first, int lanes) {
    if (op->strong)
        add_idle_lanes(warp, op, stride, first, lanes);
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
