#include "sim/ptx/races.h"

#include "sim/ptx/access.h"

// The part of an access that lies in one row.
typedef struct {
    Warp *warp;
    History *history;
    u64 address, length, row_address; // the first two are the whole access's
    Record record;
} Piece;

typedef struct {
    int byte, lane, earlier_lane;
} Clash;

ALWAYS_INLINE RowBytes bytes_between(unsigned start, unsigned end) {
    return ~(RowBytes)0 >> (ROW_BYTES - (end - start)) << start;
}

static int first_byte(RowBytes bytes) {
    return (u64)bytes ? __builtin_ctzll((u64)bytes) : 64 + __builtin_ctzll((u64)(bytes >> 64));
}

// Finds one of `bytes` that two threads used in no order.
static bool find_clash(const Piece *piece, const Record *earlier, RowBytes bytes, Clash *clash) {
    const Record *later = &piece->record;
    bool one_lane_a_byte = !(later->lanes & (later->lanes - 1));
    if ((one_lane_a_byte && same_threads(earlier, later)) || precedes_warp(piece->warp, earlier))
        return false;
    // Accesses are aligned, so neither changes lanes within so many bytes.
    int step = __builtin_ctz(earlier->stride | later->stride | ROW_BYTES);
    while (bytes) {
        int byte = first_byte(bytes);
        FOR_LANES_IN (lane, lanes_at(later, byte)) {
            u32 others = unordered_lanes(piece->warp, lane, earlier, lanes_at(earlier, byte));
            if (others) {
                *clash = (Clash){byte, lane, first_lane(others)};
                return true;
            }
        }
        bytes &= ~bytes_between(0, (unsigned)((byte >> step) + 1) << step);
    }
    return false;
}

static RowBytes changed_bytes(const Piece *piece, RowBytes bytes) {
    const Grid *grid = piece->warp->grid;
    RowBytes changed = 0;
    for (; bytes; bytes &= bytes - 1) {
        int byte = first_byte(bytes);
        u64 offset = piece->row_address + (u64)byte - piece->address;
        changed |= (RowBytes)(grid->before_store[offset] != grid->after_store[offset]) << byte;
    }
    return changed;
}

static PtxRacer describe_racer(const Grid *grid, const Record *record, int lane) {
    unsigned thread = record->warp * LANES + (unsigned)lane;
    return (PtxRacer){thread_at(grid->launch, *record->line, record->block, thread),
                      !only_reads(record->kind), record->kind == ACCESS_ATOMIC};
}

static bool is_reported(const Grid *grid, const Record *record) {
    if (record->kind == ACCESS_WRITE)
        FOR_EACH (line, grid->racing_lines)
            if (same_line(*line, *record->line))
                return true;
    return false;
}

static void report(const Piece *piece, const Record *earlier, Clash clash) {
    Grid *grid = piece->warp->grid;
    const Record *later = &piece->record;
    PtxRacer racers[] = {describe_racer(grid, earlier, clash.earlier_lane),
                         describe_racer(grid, later, clash.lane)};
    bool later_writes = earlier->kind != ACCESS_WRITE;
    u64 address = piece->row_address + (u64)clash.byte;
    bool shared = space_of(address) == SPACE_SHARED;
    PtxRace race = {.writer = racers[later_writes],
                    .other = racers[!later_writes],
                    .space = shared ? PTX_SHARED : PTX_GLOBAL,
                    .address = shared ? (u32)address : address,
                    .same_block = earlier->block == later->block};
    race.same_warp = race.same_block && earlier->warp == later->warp;
    PUSH(grid->racing_lines, race.writer.where.line);
    grid->launch->host.race(grid->launch->host.context, &race);
}

// Returns false if the two are in no order, but store the same.
static bool compare(const Piece *piece, const Record *earlier, RowBytes bytes) {
    const Grid *grid = piece->warp->grid;
    Clash clash;
    if (is_reported(grid, earlier) || is_reported(grid, &piece->record) ||
        !find_clash(piece, earlier, bytes, &clash))
        return true;
    if (only_writes(earlier->kind) && only_writes(piece->record.kind) &&
        !find_clash(piece, earlier, changed_bytes(piece, bytes), &clash))
        return false;
    report(piece, earlier, clash);
    return true;
}

// A plain write takes the place of what came before it.
static void compare_with_list(const Piece *piece, u32 *link) {
    RowBytes observed = 0;
    while (*link) {
        const Record *earlier = &piece->history->records.items[*link];
        RowBytes kept = unobserved_bytes(earlier, &observed), common = kept & piece->record.bytes;
        if (common && compare(piece, earlier, common) && piece->record.kind == ACCESS_WRITE)
            kept &= ~common;
        link = history_keep(piece->history, link, kept);
    }
}

static bool stores_what_was_there(const Piece *piece) {
    const Grid *grid = piece->warp->grid;
    return only_writes(piece->record.kind) &&
           memcmp(grid->before_store, grid->after_store, piece->length) == 0;
}

__attribute__((noinline)) static void compare_with_row(const Piece *piece, Row *row) {
    RowBytes bytes = piece->record.bytes;
    if ((row->written & bytes) && !stores_what_was_there(piece))
        compare_with_list(piece, &row->newest[LIST_WRITES]);
    if (piece->record.kind == ACCESS_WRITE && (row->used & bytes)) {
        compare_with_list(piece, &row->newest[LIST_READS]);
        compare_with_list(piece, &row->newest[LIST_STRONG]);
    }
}

// Inlined for each kind of access, and again for single lanes, which stay within a row.
ALWAYS_INLINE void check_rows(Warp *warp, const Op *op, AccessKind kind, u64 address, u32 width,
                              u32 stride, int first, int lanes) {
    Block *block = warp->block;
    bool shared = address >= WINDOWS;
    History *history = shared ? &block->history : warp->grid->history;
    u32 length = width + (u32)(lanes - 1) * stride;
    if (kind >= ACCESS_STRONG_READ && (block->order.has_knowledge || warp->grid->signals.count))
        order_signal(warp, kind, address, length);
    const PtxLine *line = user_line(warp, op);
    u64 row_address = address / ROW_BYTES * ROW_BYTES;
    int start = (int)(address % ROW_BYTES), end = start + (int)length;
    do {
        Record record = {.bytes = lanes == 1 ? (RowBytes)((1ULL << width) - 1) << start
                                             : bytes_between(start > 0 ? start : 0,
                                                             end < ROW_BYTES ? end : ROW_BYTES),
                         .line = line,
                         .block = block->number,
                         .time = block->order.time,
                         .lanes = stride ? 0 : ALL_LANES >> (LANES - lanes) << first,
                         .origin = (s16)(stride ? start - first * (int)stride : 0),
                         .stride = (u8)stride,
                         .warp = (u8)warp->index,
                         .kind = (u8)kind};
        Row *row = shared ? shared_row(history, (u32)row_address / ROW_BYTES)
                          : global_row(history, row_address / ROW_BYTES);
        if ((kind == ACCESS_WRITE ? row->written | row->used : row->written) & record.bytes) {
            Piece piece = {warp, history, address, length, row_address, {0}};
            copy_record(&piece.record, &record);
            compare_with_row(&piece, row);
        }
        history_add(history, row, &record);
        row_address += ROW_BYTES;
        start -= ROW_BYTES;
        end -= ROW_BYTES;
    } while (lanes > 1 && end > 0);
}

ALWAYS_INLINE void check_run(Warp *warp, const Op *op, AccessKind plain, AccessKind strong,
                             u64 address, u32 stride, int first, int lanes) {
    u32 width = (u32)op->size * op->count;
    if (op->strong)
        check_rows(warp, op, strong, address, width, stride, first, lanes);
    else if (lanes == 1)
        check_rows(warp, op, plain, address, width, 0, first, 1);
    else
        check_rows(warp, op, plain, address, width, stride, first, lanes);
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
        check_rows(warp, op, ACCESS_ATOMIC, address, op->size, 0, lane, 1);
}

void check_piece(Warp *warp, const Op *op, int lane, const uint8_t *bytes, const uint8_t *stored,
                 u32 length) {
    u64 address = watched_address(warp, op, bytes);
    note_stored_bytes(warp->grid, bytes, stored);
    if (address)
        check_rows(warp, op, stored ? ACCESS_WRITE : ACCESS_READ, address, length, 0, lane, 1);
}
