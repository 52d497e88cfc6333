#include "sim/ptx/check/handoff_state.h"

// Past the second, releases are coarse. That can hide a race, but never invents one.
enum { FEW_RELEASES = 64, MOST_SEPARATE_RELEASES = 1024 };

#define PIECE_IN_MAKING UINT32_MAX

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

PtxPiece cut_all_settled(Grid *grid, VectorClock *settled[SETTLINGS]) {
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
    PtxPiece near = wide && vector_clocks_equal(for_gpu, for_all)
                        ? wide
                        : cut(grid, for_gpu, releases, false, first);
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
    bool same =
        vector_clocks_equal(a->for_gpu, b->for_gpu) && vector_clocks_equal(a->for_all, b->for_all);
    for (int by = 0; by < SETTLINGS; by++)
        same = same && vector_clocks_equal(a->settled[by], b->settled[by]);
    return same;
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
