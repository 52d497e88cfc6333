#include "sim/ptx/check/handoff.h"

#include "sim/ptx/check/open_transfers.h"
#include "sim/ptx/check/race_check.h"
#include "sim/ptx/check/synchronisation.h"
#include "support/table.h"

// Past the last two, releases are coarse. That can hide a race, but never invents one.
enum { FEW_RELEASES = 64, MOST_SEPARATE_RELEASES = 1024, MOST_LOGGED = 1 << 20 };

#define PIECE_IN_MAKING UINT32_MAX

// The accesses with the same news, while a piece is made of them.
typedef struct {
    PtxPieces news; // the latest piece that they have acquired from each flag
    PtxTouches touches;
} Audience;

typedef struct {
    PtxTouch touch; // of the lane `first`
    Audience *audience;
    u32 time, lanes; // those that are in no piece yet
    u8 warp, first, stride;
    // A flag's write goes into its own release, but stays until a fence covers it, since it may be
    // data for a later one. This is the piece that then has to be followed.
    PtxPiece released_in;
} Entry;

typedef struct {
    LIST(Entry) entries;
    PtxPiece last_release; // that knew of it
    bool has_signalled;    // since the last were published
    bool has_released;
    bool is_private; // it has ended, and no release can cover its accesses
} BlockLog;

typedef struct {
    PtxFlag flag;
    VectorClock *for_gpu, *for_all;
    VectorClock *settled[SETTLINGS]; // since it was last published
    bool system_wide, is_due;
    PtxPiece earlier[2]; // what it last gave: for the GPU, and for all
} Release;

typedef struct Handoff {
    LIST(BlockLog) blocks;
    size_t logged;
    PtxPieces overflow; // which every later release follows
    Table audiences, releases;
    LIST(Release *) due;
    NumberMap flags_read; // by the address of each that had news: its place in the next, from 1
    PtxPieces latest_news;
    LIST(u32) signallers; // blocks
    VectorClock *last_past;
    Audience *last_audience;
    OpenTransfers open;
    VectorClock *settled[SETTLINGS]; // by any thread
} Handoff;

void handoff_start(Grid *grid) {
    grid->handoff = NEW(Handoff);
}

static void add_news_within(PtxPieces *pieces, const VectorClock *clock, u64 first, u64 count) {
    if (!vector_clock_has_any(clock, key_of_news(first), count))
        return;
    if (count > 1) {
        add_news_within(pieces, clock, first, count / 2);
        add_news_within(pieces, clock, first + count / 2, count / 2);
    } else if (vector_clock_time(clock, key_of_news(first))) {
        PUSH(*pieces, vector_clock_time(clock, key_of_news(first)));
    }
}

static void add_news(PtxPieces *pieces, const Handoff *handoff, const VectorClock *clock) {
    u64 count = 1;
    while (count < handoff->latest_news.count)
        count *= 2;
    add_news_within(pieces, clock, 0, count);
}

static Audience *audience_of(Handoff *handoff, VectorClock *past) {
    past = handoff->flags_read.count ? past : NULL;
    if (handoff->last_audience && past == handoff->last_past)
        return handoff->last_audience;
    PtxPieces news = {0};
    add_news(&news, handoff, past);
    vector_clock_copy(&handoff->last_past, past);
    Audience *audience = table_at(&handoff->audiences, news.count ? (void *)news.items : "",
                                  news.count * sizeof(PtxPiece), sizeof(Audience));
    LIST_FREE(audience->news);
    audience->news = news;
    return handoff->last_audience = audience;
}

typedef LIST(Audience *) Audiences;

static void take_lanes(Audiences *filled, Entry *entry, u32 lanes) {
    PtxTouches *touches = &entry->audience->touches;
    if (lanes && touches->count == 0)
        PUSH(*filled, entry->audience);
    entry->lanes &= ~lanes;
    while (lanes) {
        int lane = first_lane(lanes), run = __builtin_ctzll(~(u64)(lanes >> lane));
        PUSH(*touches, entry->touch);
        LAST(*touches).offset += (u64)(lane - entry->first) * entry->stride;
        LAST(*touches).length += (u32)(run - 1) * entry->stride;
        lanes &= (u32)(~0ULL << (lane + run));
    }
}

static void record_taken(Grid *grid, Audiences *filled, PtxPieces *made) {
    const PtxHost *host = &grid->launch->host;
    FOR_EACH (audience, *filled) {
        PUSH(*made, host->flags->record(host->context, &(*audience)->touches, &(*audience)->news));
        LIST_FREE((*audience)->touches);
    }
    LIST_FREE(*filled);
}

static void add_once(PtxPieces *pieces, PtxPiece piece) {
    if (piece && (!pieces->count || LAST(*pieces) != piece))
        PUSH(*pieces, piece);
}

static void record_all(Grid *grid) {
    Handoff *handoff = grid->handoff;
    Audiences filled = {0};
    FOR_EACH (block, handoff->blocks) {
        FOR_EACH (entry, block->entries)
            if (entry->released_in)
                add_once(&handoff->overflow, entry->released_in);
            else
                take_lanes(&filled, entry, entry->lanes);
        LIST_FREE(block->entries);
    }
    handoff->logged = 0;
    record_taken(grid, &filled, &handoff->overflow);
}

static void make_room(Grid *grid) {
    Handoff *handoff = grid->handoff;
    Audiences filled = {0};
    PtxPieces unfollowed = {0};
    FOR_EACH (block, handoff->blocks) {
        if (!block->is_private)
            continue;
        FOR_EACH (entry, block->entries)
            take_lanes(&filled, entry, entry->lanes);
        handoff->logged -= block->entries.count;
        LIST_FREE(block->entries);
    }
    record_taken(grid, &filled, &unfollowed);
    LIST_FREE(unfollowed);
    if (handoff->logged > MOST_LOGGED / 2)
        record_all(grid);
}

void handoff_end_block(Grid *grid, const Block *block) {
    if (block->number < grid->handoff->blocks.count)
        grid->handoff->blocks.items[block->number].is_private =
            !block->sync.has_fenced && !grid->handoff->blocks.items[block->number].has_released;
}

static bool is_same_look(const Entry *a, const Entry *b) {
    return a->touch.region == b->touch.region && a->touch.offset == b->touch.offset &&
           a->touch.length == b->touch.length && a->touch.write == b->touch.write &&
           a->touch.atomic && a->touch.updates == b->touch.updates &&
           a->touch.system_wide == b->touch.system_wide && a->audience == b->audience &&
           a->warp == b->warp && a->lanes == b->lanes && a->stride == b->stride && !a->released_in;
}

static void log_entry(Warp *warp, Entry entry, VectorClock *past) {
    Handoff *handoff = warp->grid->handoff;
    while (handoff->blocks.count <= warp->block->number)
        PUSH(handoff->blocks, {0});
    BlockLog *log = &handoff->blocks.items[warp->block->number];
    entry.audience = audience_of(handoff, past);
    entry.time = warp->block->sync.time;
    entry.warp = (u8)warp->index;
    if (entry.touch.atomic && log->entries.count && is_same_look(&LAST(log->entries), &entry))
        return;
    PUSH(log->entries, entry);
    if (++handoff->logged == MOST_LOGGED)
        make_room(warp->grid);
}

static void log_access(Warp *warp, Entry entry) {
    Entry others = entry;
    others.lanes = uninformed_lanes(warp, entry.lanes);
    entry.lanes &= ~others.lanes;
    if (others.lanes)
        log_entry(warp, others, warp->sync.common_past);
    if (entry.lanes)
        log_entry(warp, entry, warp->sync.knowledge.past);
}

static void acquire(Warp *warp, u32 lanes, PtxFlag flag) {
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
    sync_inform(warp, lanes);
    vector_clock_raise(&warp->sync.knowledge.past, key_of_news(place - 1), piece);
}

static void release(Warp *warp, const Op *op, PtxFlag flag) {
    Handoff *handoff = warp->grid->handoff;
    VectorClock **fenced = warp->sync.knowledge.fenced;
    u64 address = flag.region->base + flag.offset;
    if ((!fenced[SCOPE_GRID] && !op->signals) ||
        flag.region->base == warp->grid->launch->grid_workspace)
        return;
    Release *record = TABLE_AT(&handoff->releases, address, Release);
    record->flag = flag;
    record->system_wide |= op->system_wide;
    add_fenced(warp, SCOPE_GRID, &record->for_gpu);
    if (op->system_wide)
        add_fenced(warp, SCOPE_SYSTEM, &record->for_all);
    for (int by = 0; by < SETTLINGS; by++)
        vector_clock_join(&record->settled[by], warp->sync.knowledge.settled[by]);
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
static void check_open_transfers(Warp *warp, const StridedAccess *access, bool is_atomic) {
    Handoff *handoff = warp->grid->handoff;
    const Audience *audience = audience_of(handoff, warp->sync.knowledge.past);
    PtxMarks marks = {0};
    PtxPieces after = {0};
    transfers_check(&handoff->open, warp, access, is_atomic, audience, &marks.transfers, &after);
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
                  audience_of(handoff, warp->sync.knowledge.past));
}

void handoff_name_signal(Warp *warp, int lane, u64 address) {
    transfers_name_signal(&warp->grid->handoff->open, warp, lane, address);
}

void handoff_settle(Warp *warp, Settling by) {
    sync_settle(warp, by);
    vector_clock_join(&warp->grid->handoff->settled[by], warp->sync.knowledge.settled[by]);
}

void handoff_access(Warp *warp, const Op *op, const StridedAccess *access) {
    PtxRegion *region = op->site->region;
    u64 offset = access->address - region->base;
    int flags = !op->on_flag ? 0 : access->stride ? access->lanes : 1;
    u32 lanes = (u32)((1ULL << access->lanes) - 1) << access->first;
    for (int i = 0; i < flags && op->acquires; i++)
        acquire(warp, lanes, (PtxFlag){region, offset + (u64)i * access->stride, op->size, NULL});
    bool write = !only_reads(access->kind);
    PtxTouch touch = {region,
                      offset,
                      access->width,
                      write,
                      op->on_flag || op->role == ROLE_ATOMIC,
                      op->system_wide,
                      op->role == ROLE_ATOMIC};
    if (warp->grid->handoff->open.rows.count > 0)
        check_open_transfers(warp, access, touch.atomic);
    log_access(warp,
               (Entry){touch, .lanes = lanes, .first = access->first, .stride = access->stride});
    for (int i = 0; i < flags && write && op->role != ROLE_ATOMIC; i++)
        release(warp, op, (PtxFlag){region, offset + (u64)i * access->stride, op->size, NULL});
}

void handoff_update(Warp *warp, const Op *op, const uint8_t *bytes) {
    u64 address = watched_address(warp, op, bytes);
    PtxRegion *region = op->site->region;
    if (op->on_flag && address && address < WINDOWS)
        release(warp, op, (PtxFlag){region, address - region->base, op->size, NULL});
}

void handoff_acquire(Warp *warp, int lane, PtxFlag flag) {
    acquire(warp, 1U << lane, flag);
    PtxTouch touch = {flag.region, flag.offset, flag.size, false, true, true, false};
    log_access(warp, (Entry){touch, .lanes = 1U << lane, .first = (u8)lane});
}

typedef struct {
    Release *const *first;
    size_t count;
    bool are_merged; // though they cover different accesses
} Releases;

// The write of a flag comes after its fence, but is over once anybody has read it.
static bool writes_flag(const Entry *entry, Releases releases) {
    for (size_t i = 0; entry->touch.atomic && entry->touch.write && i < releases.count; i++) {
        const PtxFlag *flag = &releases.first[i]->flag;
        if (releases.are_merged || (flag->region == entry->touch.region &&
                                    flag->offset - entry->touch.offset <
                                        entry->touch.length + (u64)(LANES - 1) * entry->stride))
            return true;
    }
    return false;
}

static void take_known(Handoff *handoff, u32 number, const VectorClock *clock, Releases releases,
                       Audiences *filled, PtxPieces *after) {
    BlockLog *log = &handoff->blocks.items[number];
    size_t kept = 0;
    FOR_EACH (entry, log->entries) {
        AccessRecord access = {.block = number,
                               .time = entry->time,
                               .lanes = entry->lanes,
                               .warp = entry->warp,
                               .kind = entry->touch.write ? ACCESS_WRITE : ACCESS_READ};
        u32 known = lanes_known(clock, &access), unknown = entry->lanes & ~known;
        if (entry->released_in) {
            add_once(after, known ? entry->released_in : 0);
        } else if (log->has_signalled && writes_flag(entry, releases)) {
            take_lanes(filled, entry, entry->lanes);
            entry->released_in = PIECE_IN_MAKING;
        } else {
            take_lanes(filled, entry, known);
        }
        entry->lanes = unknown;
        if (entry->lanes)
            log->entries.items[kept++] = *entry;
    }
    handoff->logged -= log->entries.count - kept;
    log->entries.count = kept;
}

// A piece for the fences or the quiets that have covered the clock's accesses. It frees the clock.
static PtxPiece cut_settled(Grid *grid, VectorClock **clock, Settling by, PtxPiece earlier) {
    Handoff *handoff = grid->handoff;
    if (!*clock)
        return earlier;
    PtxPieces after = {0};
    LIST(BlockLog *) known = {0};
    FOR_EACH (log, handoff->blocks) {
        if (!knows_of_block(*clock, (u32)(log - handoff->blocks.items)))
            continue;
        add_once(&after, log->last_release);
        PUSH(known, log);
    }
    add_once(&after, earlier);
    add_news(&after, handoff, *clock);
    PtxMarks marks = {.quiets = by == BY_QUIET, .fences = by == BY_FENCE};
    PtxPiece piece = transfers_tell(&handoff->open, grid, *clock, &marks, &after);
    FOR_EACH (log, known)
        (*log)->last_release = piece;
    vector_clock_copy(clock, NULL);
    LIST_FREE(known);
    LIST_FREE(after);
    return piece;
}

static PtxPiece cut_all_settled(Grid *grid, VectorClock *settled[SETTLINGS]) {
    PtxPiece quiet = cut_settled(grid, &settled[BY_QUIET], BY_QUIET, 0);
    return cut_settled(grid, &settled[BY_FENCE], BY_FENCE, quiet);
}

// A piece that follows all that the clock holds, and `settled`.
static PtxPiece cut(Grid *grid, const VectorClock *clock, Releases releases, bool for_all,
                    PtxPiece settled) {
    Handoff *handoff = grid->handoff;
    Audiences filled = {0};
    PtxPieces after = {0};
    add_once(&after, settled);
    LIST(u32) known = {0};
    for (u32 number = 0; number < handoff->blocks.count; number++) {
        const BlockLog *log = &handoff->blocks.items[number];
        bool knows = knows_of_block(clock, number);
        if (knows || log->has_signalled)
            take_known(handoff, number, knows ? clock : NULL, releases, &filled, &after);
        add_once(&after, knows ? log->last_release : 0);
        if (knows)
            PUSH(known, number);
    }
    record_taken(grid, &filled, &after);
    add_news(&after, handoff, clock);
    for (size_t i = 0; i < releases.count; i++)
        add_once(&after, releases.first[i]->earlier[for_all]);
    if (!for_all && releases.first[0]->earlier[true])
        PUSH(after, releases.first[0]->earlier[true]);
    FOR_EACH (piece, handoff->overflow)
        PUSH(after, *piece);
    PtxMarks marks = {.is_repeat = !for_all && releases.first[0]->system_wide};
    for (size_t i = 0; i < releases.count; i++)
        PUSH(marks.signals, releases.first[i]->flag);
    PtxPiece piece = transfers_tell(&handoff->open, grid, clock, &marks, &after);
    LIST_FREE(marks.signals);
    FOR_EACH (number, handoff->signallers)
        FOR_EACH (entry, handoff->blocks.items[*number].entries)
            if (entry->released_in == PIECE_IN_MAKING)
                entry->released_in = piece;
    FOR_EACH (number, known)
        handoff->blocks.items[*number].last_release = piece;
    for (size_t i = 0; i < releases.count; i++)
        releases.first[i]->earlier[for_all] = piece;
    LIST_FREE(known);
    LIST_FREE(after);
    return piece;
}

static void publish(Grid *grid, Releases releases) {
    VectorClock *for_gpu = NULL, *for_all = NULL, *settled[SETTLINGS] = {0};
    bool system_wide = false;
    for (size_t i = 0; i < releases.count; i++) {
        vector_clock_join(&for_gpu, releases.first[i]->for_gpu);
        vector_clock_join(&for_all, releases.first[i]->for_all);
        system_wide |= releases.first[i]->system_wide;
        for (int by = 0; by < SETTLINGS; by++) {
            vector_clock_join(&settled[by], releases.first[i]->settled[by]);
            vector_clock_copy(&releases.first[i]->settled[by], NULL);
        }
    }
    PtxPiece first = cut_all_settled(grid, settled);
    PtxPiece wide = system_wide ? cut(grid, for_all, releases, true, first) : 0;
    PtxPiece near = wide && for_gpu == for_all ? wide : cut(grid, for_gpu, releases, false, first);
    const PtxHost *host = &grid->launch->host;
    for (size_t i = 0; i < releases.count; i++) {
        Release *release = releases.first[i];
        host->flags->release(host->context, release->flag, near, release->system_wide ? wide : 0,
                             releases.are_merged || grid->handoff->overflow.count > 0);
        release->is_due = false;
    }
    vector_clock_copy(&for_gpu, NULL);
    vector_clock_copy(&for_all, NULL);
}

static bool cover_the_same(const Release *a, const Release *b) {
    return a->for_gpu == b->for_gpu && a->for_all == b->for_all &&
           memcmp((const void *)a->settled, (const void *)b->settled, sizeof a->settled) == 0;
}

// Of many releases, those that cover the same accesses go together.
static Releases group_at(const Handoff *handoff, size_t first) {
    Releases group = {handoff->due.items + first, 1, false};
    while (handoff->due.count > FEW_RELEASES && group.count < FEW_RELEASES &&
           first + group.count < handoff->due.count &&
           cover_the_same(group.first[0], group.first[group.count]))
        group.count++;
    return group;
}

void handoff_publish(Grid *grid) {
    Handoff *handoff = grid->handoff;
    size_t groups = 0;
    for (size_t i = 0; i < handoff->due.count; groups++)
        i += group_at(handoff, i).count;
    // Merging changes the time a little, but is much quicker.
    if (groups > (grid->checks ? MOST_SEPARATE_RELEASES : FEW_RELEASES))
        publish(grid, (Releases){handoff->due.items, handoff->due.count, true});
    else
        for (size_t i = 0; i < handoff->due.count;) {
            Releases group = group_at(handoff, i);
            publish(grid, group);
            i += group.count;
        }
    handoff->due.count = 0;
    FOR_EACH (number, handoff->signallers)
        handoff->blocks.items[*number].has_signalled = false;
    handoff->signallers.count = 0;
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
