#include "sim/ptx/check/handoff_state.h"

// Past this, releases are coarse. That can hide a race, but never invents one.
enum { MOST_LOGGED = 1 << 20 };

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

void add_news(PtxPieces *pieces, const Handoff *handoff, const VectorClock *clock) {
    u64 count = 1;
    while (count < handoff->latest_news.count)
        count *= 2;
    add_news_within(pieces, clock, 0, count);
}

Audience *audience_of(Handoff *handoff, VectorClock *past) {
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

void take_lanes(Audiences *filled, Entry *entry, u32 lanes) {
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

void record_taken(Grid *grid, Audiences *filled, PtxPieces *made) {
    const PtxHost *host = &grid->launch->host;
    FOR_EACH (audience, *filled) {
        PUSH(*made, host->flags->record(host->context, &(*audience)->touches, &(*audience)->news));
        LIST_FREE((*audience)->touches);
    }
    LIST_FREE(*filled);
}

void add_once(PtxPieces *pieces, PtxPiece piece) {
    if (piece && (!pieces->count || LAST(*pieces) != piece))
        PUSH(*pieces, piece);
}

void record_all(Grid *grid) {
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

void log_access(Warp *warp, Entry entry) {
    for (u32 left = entry.lanes; left; left &= ~entry.lanes) {
        const LaneGroup *group = group_of(&warp->sync.groups, first_lane(left));
        entry.lanes = left & group->lanes;
        log_entry(warp, entry, past_for(&group->knowledge, entry.is_plain_load));
    }
}
