#include "sim/ptx/check/race_compare.h"

#include "sim/ptx/check/synchronisation.h"

typedef struct {
    int byte, lane, earlier_lane;
} Clash;

static bool is_plain_load(const AccessRecord *record) {
    return record->kind == ACCESS_READ && !(record->traits & TRAIT_FRESH);
}

// Finds one of `bytes` that two threads used in no order.
static bool find_clash(const Piece *piece, const AccessRecord *earlier, RowBytes bytes,
                       Clash *clash) {
    const AccessRecord *later = &piece->record;
    bool one_lane_a_byte = !(later->lanes & (later->lanes - 1)), plain_load = is_plain_load(later);
    if ((one_lane_a_byte && same_threads(earlier, later)) ||
        precedes_warp(piece->warp, earlier, plain_load))
        return false;
    // Accesses are aligned, so neither changes lanes within so many bytes.
    int step = __builtin_ctz(earlier->stride | later->stride | ROW_BYTES);
    while (bytes) {
        int byte = first_byte(bytes);
        FOR_LANES_IN (lane, lanes_at(later, byte)) {
            u32 others =
                unordered_lanes(piece->warp, lane, earlier, lanes_at(earlier, byte), plain_load);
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

static PtxRacer describe_racer(const Grid *grid, const AccessRecord *record, int lane) {
    unsigned thread = record->warp * LANES + (unsigned)lane;
    return (PtxRacer){thread_at(grid->launch, *record->line, record->block, thread),
                      !only_reads(record->kind), record->kind == ACCESS_ATOMIC};
}

static bool is_line_reported(const Grid *grid, PtxLine writers) {
    FOR_EACH (line, grid->racing_lines)
        if (same_line(*line, writers))
            return true;
    return false;
}

static bool is_reported(const Grid *grid, const AccessRecord *record) {
    return is_data_write(record->kind) && is_line_reported(grid, *record->line);
}

void report_race_once(Grid *grid, const PtxRace *race) {
    if (is_line_reported(grid, race->writer.where.line))
        return;
    PUSH(grid->racing_lines, race->writer.where.line);
    grid->launch->host.race(grid->launch->host.context, race);
}

static void report(const Piece *piece, const AccessRecord *earlier, Clash clash,
                   PtxRaceCause cause) {
    Grid *grid = piece->warp->grid;
    const AccessRecord *later = &piece->record;
    PtxRacer racers[] = {describe_racer(grid, earlier, clash.earlier_lane),
                         describe_racer(grid, later, clash.lane)};
    bool later_writes =
        cause == PTX_PLAIN_WRITE ? !is_data_write(earlier->kind) : only_reads(earlier->kind);
    if (!unordered_lanes(piece->warp, clash.lane, earlier, 1U << clash.earlier_lane, false))
        cause = PTX_NOT_ACQUIRED;
    u64 address = piece->row_address + (u64)clash.byte;
    bool shared = space_of(address) == SPACE_SHARED;
    PtxRace race = {.writer = racers[later_writes],
                    .other = racers[!later_writes],
                    .space = shared ? PTX_SHARED : PTX_GLOBAL,
                    .address = shared ? (u32)address : address,
                    .same_block = earlier->block == later->block,
                    .after_idle_release = grid->has_idle_release,
                    .after_barging = grid->has_barged,
                    .cause = cause};
    race.same_warp = race.same_block && earlier->warp == later->warp;
    report_race_once(grid, &race);
}

static bool may_race(AccessKind a, AccessKind b) {
    return a == ACCESS_WRITE || b == ACCESS_WRITE || a == ACCESS_READ || b == ACCESS_READ || a == b;
}

// CUB has its threads store what they have no use for in one spare slot. Where no line of the
// program's leads to either store, the shared memory is the library's own business.
static bool are_librarys_own_stores(const Piece *piece, const AccessRecord *earlier) {
    return space_of(piece->address) == SPACE_SHARED && earlier->kind == ACCESS_WRITE &&
           piece->record.kind == ACCESS_WRITE && !earlier->line->file && !piece->record.line->file;
}

// Returns false if the two are in no order, but store the same.
static bool compare(const Piece *piece, const AccessRecord *earlier, RowBytes bytes) {
    const Grid *grid = piece->warp->grid;
    Clash clash;
    if (is_reported(grid, earlier) || is_reported(grid, &piece->record) ||
        are_librarys_own_stores(piece, earlier) || !find_clash(piece, earlier, bytes, &clash))
        return true;
    if (only_writes(earlier->kind) && only_writes(piece->record.kind) &&
        !find_clash(piece, earlier, changed_bytes(piece, bytes), &clash))
        return false;
    report(piece, earlier, clash, PTX_PLAIN_WRITE);
    return true;
}

static bool is_flag_access_after(const AccessRecord *record, const AccessRecord *store) {
    return store->kind == ACCESS_VOLATILE_WRITE && record->kind >= ACCESS_STRONG_READ &&
           record->kind <= ACCESS_ATOMIC;
}

// A plain write takes the place of what came before it. A volatile one was a flag's if a strong
// access follows.
static void compare_with_list(const Piece *piece, u32 *link) {
    RowBytes observed = 0;
    while (*link) {
        AccessRecord *earlier = &piece->history->records.items[*link];
        if (!(earlier->bytes & piece->record.bytes)) {
            link = &earlier->older;
            continue;
        }
        RowBytes kept = unobserved_bytes(earlier, &observed), common = kept & piece->record.bytes;
        if (is_flag_access_after(&piece->record, earlier) ||
            (common && may_race(earlier->kind, piece->record.kind) &&
             compare(piece, earlier, common) && is_data_write(piece->record.kind)))
            kept &= ~common;
        link = history_keep(piece->history, link, kept);
    }
}

static bool race_by_traits(const AccessRecord *a, const AccessRecord *b, PtxRaceCause cause) {
    if (only_reads(a->kind) && only_reads(b->kind))
        return false;
    if (cause == PTX_NARROW_SCOPE)
        return (a->traits | b->traits) & TRAIT_NARROW && a->block != b->block;
    return a->traits & b->traits & (cause == PTX_COUNT_READ ? TRAIT_COUNT : TRAIT_DATA);
}

// A word that is polled is a flag, and its own message. Its readers need no other order.
static RowBytes without_polled(const Piece *piece, const HistoryRow *row, RowBytes bytes) {
    RowBytes polled = 0;
    const AccessRecord *records = piece->history->records.items;
    for (u32 at = row->newest[LIST_STRONG]; at && bytes & ~polled; at = records[at].older)
        unobserved_bytes(&records[at], &polled);
    return bytes & ~polled;
}

static void compare_traits(const Piece *piece, u32 newest, PtxRaceCause cause, RowBytes bytes) {
    RowBytes observed = 0;
    const AccessRecord *records = piece->history->records.items;
    for (const AccessRecord *earlier = records + newest; bytes && earlier != records;
         earlier = records + earlier->older) {
        RowBytes common = unobserved_bytes(earlier, &observed) & bytes;
        Clash clash;
        if (common && race_by_traits(earlier, &piece->record, cause) &&
            find_clash(piece, earlier, common, &clash))
            return report(piece, earlier, clash, cause);
    }
}

static bool stores_what_was_there(const Piece *piece) {
    const Grid *grid = piece->warp->grid;
    return only_writes(piece->record.kind) &&
           memcmp(grid->before_store, grid->after_store, piece->length) == 0;
}

static FollowedStores *followed_in_row(const Piece *piece) {
    return &piece->warp->grid->followed[piece->row_address / ROW_BYTES % FOLLOWED_ROWS];
}

// Every warp of a grid may store one value, and read it after a barrier. So once a past has been
// found to hold all those stores, the readers whose pasts include it need not look.
static bool follows_equal_stores(const Piece *piece, const HistoryRow *row) {
    const AccessRecord *records = piece->history->records.items;
    const LaneGroups *groups = &piece->warp->sync.groups;
    if (groups->count != 1 || piece->history != piece->warp->grid->history ||
        is_data_write(piece->record.kind))
        return false;
    VectorClock *past = past_for(&groups->items[0].knowledge, is_plain_load(&piece->record));
    FollowedStores *known = followed_in_row(piece);
    RowBytes bytes = piece->record.bytes & row->bytes[LIST_WRITES];
    if (known->row_address == piece->row_address && !(bytes & ~known->bytes) &&
        vector_clock_includes(past, known->past)) {
        // The next is then much the same, and quick to compare.
        vector_clock_copy(&known->past, past);
        return true;
    }
    size_t count = 0;
    for (u32 at = row->newest[LIST_WRITES]; at; at = records[at].older, count++)
        if (records[at].bytes & bytes && !has_whole_warp(past, &records[at]))
            return false;
    if (count >= ADDED_BEFORE_THINNING) {
        vector_clock_copy(&known->past, past);
        known->row_address = piece->row_address;
        known->bytes = bytes;
    }
    return true;
}

static void compare_by_traits(const Piece *piece, const HistoryRow *row) {
    const AccessHistory *history = piece->history;
    RowBytes bytes = piece->record.bytes;
    AccessKind kind = piece->record.kind;
    RowList list = kind == ACCESS_READ ? LIST_STRONG : LIST_READS;
    u32 others = row->newest[list];
    u8 traits = row->bytes[list] & bytes
                    ? piece->record.traits & history->read_traits & history->write_traits
                    : 0;
    if (traits & TRAIT_COUNT && (kind == ACCESS_READ || kind == ACCESS_ATOMIC))
        compare_traits(piece, others, PTX_COUNT_READ, bytes);
    if (traits & TRAIT_DATA && (kind == ACCESS_READ || kind == ACCESS_STRONG_WRITE) &&
        !stores_what_was_there(piece))
        compare_traits(piece, others, PTX_DATA_READ, without_polled(piece, row, bytes));
    if (history->has_narrow && kind >= ACCESS_STRONG_READ)
        compare_traits(piece, row->newest[LIST_STRONG], PTX_NARROW_SCOPE, bytes);
}

void compare_with_row(const Piece *piece, HistoryRow *row) {
    RowBytes bytes = piece->record.bytes;
    AccessKind kind = piece->record.kind;
    if (is_data_write(kind) && followed_in_row(piece)->row_address == piece->row_address)
        followed_in_row(piece)->bytes &= ~bytes;
    compare_by_traits(piece, row);
    // First, or a strong store between two equal plain ones would put the blame on those.
    if (piece->record.kind == ACCESS_WRITE && (row->bytes[LIST_STRONG] & bytes))
        compare_with_list(piece, &row->newest[LIST_STRONG]);
    if ((row->bytes[LIST_WRITES] & bytes) && !stores_what_was_there(piece) &&
        !follows_equal_stores(piece, row))
        compare_with_list(piece, &row->newest[LIST_WRITES]);
    if (is_data_write(piece->record.kind) && (row->bytes[LIST_READS] & bytes))
        compare_with_list(piece, &row->newest[LIST_READS]);
}
