#include "sim/ptx/check/open_transfers.h"

#include "sim/ptx/check/race_compare.h"
#include "sim/ptx/check/synchronisation.h"

struct OpenRecord {
    PtxTransfer transfer;
    AccessRecord call;
    const void *news; // at the call, or when it was last doubted
    bool is_doubted;
    bool is_known, is_in_hand; // by the piece that is being made
    PtxPiece piece;            // that told of it
    size_t users;
};

typedef struct {
    OpenRecord *record;
    RowBytes bytes;
} RowPart;

typedef LIST(RowPart) Row;

static void drop(OpenRecord *record) {
    if (--record->users == 0)
        free(record);
}

static RowBytes bytes_in_row(u64 row, u64 start, u64 end) {
    u64 first = row * ROW_BYTES;
    return bytes_between(start > first ? (unsigned)(start - first) : 0,
                         end < first + ROW_BYTES ? (unsigned)(end - first) : ROW_BYTES);
}

static bool follows_call(const Warp *warp, int lane, const OpenRecord *record) {
    return precedes_warp(warp, &record->call, false) ||
           !unordered_lanes(warp, lane, &record->call, record->call.lanes, false);
}

static void report(const Warp *warp, int lane, const PtxLine *line, bool write,
                   const OpenRecord *record) {
    const PtxLaunch *launch = warp->grid->launch;
    const AccessRecord *call = &record->call;
    PtxEarlyUse use = {
        &record->transfer,
        thread_at(launch, *call->line, call->block,
                  call->warp * LANES + (unsigned)first_lane(call->lanes)),
        thread_at(launch, *line, warp->block->number, warp->index * LANES + (unsigned)lane), write};
    launch->host.flags->early_use(launch->host.context, &use);
}

// As stores to a flag, two of them do not race by the usual rules.
static bool store_different_words(const OpenRecord *a, const OpenRecord *b) {
    return a->transfer.kind == OPEN_WORD && b->transfer.kind == OPEN_WORD &&
           a->transfer.word != b->transfer.word;
}

static void enter_in_row(Row *row, Warp *warp, OpenRecord *record, RowBytes bytes) {
    int lane = first_lane(record->call.lanes);
    size_t kept = 0;
    FOR_EACH (part, *row) {
        const PtxTransfer *older = &part->record->transfer;
        if (part->bytes & bytes && store_different_words(part->record, record) &&
            !follows_call(warp, lane, part->record))
            report(warp, lane, record->call.line, true, part->record);
        if (older->write == record->transfer.write && older->target == record->transfer.target)
            part->bytes &= ~bytes;
        if (part->bytes)
            row->items[kept++] = *part;
        else
            drop(part->record);
    }
    row->count = kept;
    PUSH(*row, {record, bytes});
    record->users++;
}

void transfers_add(OpenTransfers *open, Warp *warp, const Op *op, int lane,
                   const PtxTransfer *transfer, const void *news) {
    OpenRecord *record = NEW(OpenRecord);
    *record = (OpenRecord){*transfer,
                           {.line = user_line(warp, op),
                            .block = warp->block->number,
                            .time = warp->block->sync.time,
                            .lanes = 1U << lane,
                            .warp = (u8)warp->index,
                            .kind = ACCESS_WRITE},
                           news,
                           .users = 1};
    PUSH(open->untold, record);
    if (transfer->kind == OPEN_SIGNALLED) {
        PUSH(open->unnamed, record);
        record->users++;
    }
    u64 start = transfer->region->base + transfer->offset, end = start + transfer->length;
    for (u64 number = start / ROW_BYTES; number * ROW_BYTES < end; number++) {
        void **row = number_map_slot(&open->rows, number);
        if (!*row)
            *row = NEW(Row);
        enter_in_row(*row, warp, record, bytes_in_row(number, start, end));
    }
}

void transfers_name_signal(OpenTransfers *open, const Warp *warp, int lane, u64 address) {
    size_t kept = 0;
    FOR_EACH (each, open->unnamed) {
        const AccessRecord *call = &(*each)->call;
        if (call->block != warp->block->number || call->warp != warp->index ||
            call->lanes != 1U << lane) {
            open->unnamed.items[kept++] = *each;
            continue;
        }
        (*each)->transfer.signal = address;
        drop(*each);
    }
    open->unnamed.count = kept;
}

// A fence keeps the updates of one PE's memory in order.
static bool is_settled(const Warp *warp, int lane, const OpenRecord *record, bool updates) {
    return is_covered(warp, lane, cover_of(BY_QUIET), &record->call) ||
           (updates && record->transfer.write && record->transfer.kind != OPEN_GET &&
            is_covered(warp, lane, cover_of(BY_FENCE), &record->call));
}

// The first of the lanes that follows the call and uses its bytes, though nothing has settled it.
static int early_lane(const Warp *warp, const StridedAccess *access, u32 lanes, u64 row,
                      const RowPart *part, bool updates) {
    FOR_LANES_IN (lane, lanes) {
        u64 start = access->address + (u64)(lane - access->first) * access->stride;
        if (start / ROW_BYTES == row &&
            part->bytes & bytes_in_row(row, start, start + access->width) &&
            follows_call(warp, lane, part->record) &&
            !is_settled(warp, lane, part->record, updates))
            return lane;
    }
    return -1;
}

void transfers_check(OpenTransfers *open, Warp *warp, const StridedAccess *access, u32 lanes,
                     bool is_atomic, const void *news, PtxTransfers *doubts, PtxPieces *doubted) {
    u64 end = access->address + access->width + (u64)(access->lanes - 1) * access->stride;
    bool write = !only_reads(access->kind);
    for (u64 number = access->address / ROW_BYTES; number * ROW_BYTES < end; number++) {
        const Row *row = number_map_get(&open->rows, number);
        for (size_t i = 0; row && i < row->count; i++) {
            OpenRecord *record = row->items[i].record;
            RowBytes common = row->items[i].bytes & bytes_in_row(number, access->address, end);
            if (!common || !(write || record->transfer.write) ||
                (is_atomic && is_on_a_flag(record->transfer.kind)) ||
                (record->is_doubted && record->news == news))
                continue;
            int lane = early_lane(warp, access, lanes, number, &row->items[i], write || is_atomic);
            if (lane < 0)
                continue;
            if (!record->piece || record->news == news) {
                report(warp, lane, access->line, write, record);
                continue;
            }
            record->is_doubted = true;
            record->news = news;
            PUSH(*doubts, record->transfer);
            LAST(*doubts).kind = OPEN_REUSED;
            LAST(*doubts).write = write;
            PUSH(*doubted, record->piece);
        }
    }
}

static bool sets_a_signal(const PtxTransfer *transfer, const PtxMarks *marks) {
    if (is_on_a_flag(transfer->kind))
        FOR_EACH (flag, marks->signals)
            if (flag->region == transfer->region && flag->offset == transfer->offset)
                return true;
    return false;
}

PtxPiece transfers_tell(OpenTransfers *open, const Grid *grid, const VectorClock *clock,
                        PtxMarks *marks, PtxPieces *after) {
    bool takes_all = !clock && !marks->signals.count;
    FOR_EACH (each, open->untold) {
        OpenRecord *record = *each;
        record->is_known = takes_all || lanes_known(clock, &record->call);
        record->is_in_hand =
            !record->piece && (record->is_known || sets_a_signal(&record->transfer, marks));
        if (record->is_in_hand)
            PUSH(marks->transfers, record->transfer);
        else if (record->is_known && !takes_all)
            PUSH(*after, record->piece);
    }
    const PtxHost *host = &grid->launch->host;
    PtxPiece piece = host->flags->mark(host->context, marks, after);
    LIST_FREE(marks->transfers);
    size_t kept = 0;
    FOR_EACH (each, open->untold) {
        OpenRecord *record = *each;
        record->piece = record->is_in_hand ? piece : record->piece;
        if (record->is_known)
            drop(record);
        else
            open->untold.items[kept++] = record;
    }
    open->untold.count = kept;
    return piece;
}

static void free_row(void *any) {
    Row *row = any;
    FOR_EACH (part, *row)
        drop(part->record);
    LIST_FREE(*row);
    free(row);
}

void transfers_free(OpenTransfers *open) {
    number_map_clear(&open->rows, free_row);
    LIST_FREE(open->untold);
    FOR_EACH (record, open->unnamed)
        drop(*record);
    LIST_FREE(open->unnamed);
}
