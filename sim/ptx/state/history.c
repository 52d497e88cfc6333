#include "sim/ptx/state/history.h"

enum { MOST_PAGES = MOST_RECORDS / PAGE_ROWS };

void history_extend(AccessHistory *history, size_t rows) {
    while (rows-- > 0)
        PUSH(history->rows, {0});
}

// It keeps its memory from launch to launch, which costs more to get than to use.
AccessHistory *global_history(void) {
    static AccessHistory history;
    history_clear(&history);
    history.forgot = false;
    return &history;
}

HistoryRow *global_row(AccessHistory *history, u64 number) {
    if (history->records.count >= MOST_RECORDS || history->pages.count >= MOST_PAGES)
        history_forget(history);
    u64 key = number / PAGE_ROWS + 1;
    size_t end = (uintptr_t)number_map_get(&history->pages, key);
    if (!end) {
        history->first_row = 0;
        end = history->end_row += PAGE_ROWS;
        if (end > history->rows.count)
            history_extend(history, PAGE_ROWS);
        *number_map_slot(&history->pages, key) = (void *)end;
    }
    return &history->rows.items[end - PAGE_ROWS + number % PAGE_ROWS];
}

// Record 0 stands for none.
u32 history_grow(AccessHistory *history) {
    if (history->records.count == 0)
        PUSH(history->records, {0});
    PUSH(history->records, {0});
    return (u32)history->records.count - 1;
}

// The bytes that one, and two, of some blocks or warps have used, and that the present one has.
typedef struct {
    RowBytes once, twice, present;
} Cover;

static void cover_next(Cover *cover) {
    *cover =
        (Cover){cover->once | cover->present, cover->twice | (cover->once & cover->present), 0};
}

// For each byte it keeps the last two blocks, their last two warps, and the last access of each of
// those lanes. Whoever comes next is a stranger to one of each two.
void history_thin(AccessHistory *history, u32 *list) {
    AccessRecord *records = history->records.items;
    Cover blocks = {0}, warps = {0};
    RowBytes observed = 0;
    u32 block = records[*list].block, warp = records[*list].warp;
    for (u32 *link = list, *warp_start = list; *link;) {
        const AccessRecord *record = &records[*link];
        if (record->block != block) {
            cover_next(&blocks);
            warps = (Cover){0};
            warp_start = link;
        } else if (record->warp != warp) {
            cover_next(&warps);
            warp_start = link;
        }
        block = record->block;
        warp = record->warp;
        RowBytes bytes = unobserved_bytes(record, &observed) & ~(blocks.twice | warps.twice);
        for (u32 newer = *warp_start; (bytes & warps.present) && newer != *link;
             newer = records[newer].older)
            if (same_threads(&records[newer], record))
                bytes &= ~records[newer].bytes;
        blocks.present |= bytes;
        warps.present |= bytes;
        link = history_keep(history, link, bytes);
    }
}

static u64 digest_of(const AccessRecord *record) {
    u64 parts[] = {(u64)record->bytes, (u64)(record->bytes >> 64), record->block, record->warp,
                   record->lanes,      (u64)record->origin,        record->kind};
    u64 digest = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        digest = (digest ^ digest >> 29 ^ parts[i]) * 0x9e3779b97f4a7c15U;
    return digest | 1;
}

// A list may be as long as the grid is wide, so a long one waits until it has grown in proportion.
void history_drop_repeats(AccessHistory *history, u32 *list) {
    static NumberMap latest;
    history->credit += ADDED_BEFORE_THINNING;
    if (history->credit <= 0)
        return;
    RowBytes observed = 0;
    for (u32 *link = list; *link; history->credit--) {
        AccessRecord *record = &history->records.items[*link];
        RowBytes bytes = unobserved_bytes(record, &observed);
        void **slot = bytes ? number_map_slot(&latest, digest_of(record)) : NULL;
        const AccessRecord *newer = slot ? *slot : NULL;
        if (newer && same_threads(newer, record) && newer->kind == record->kind &&
            newer->traits == record->traits)
            bytes &= ~newer->bytes;
        else if (slot)
            *slot = record;
        link = history_keep(history, link, bytes);
    }
    number_map_clear(&latest, NULL);
}

void history_clear(AccessHistory *history) {
    if (history->records.count > 1)
        history->records.count = 1;
    history->spare = 0;
    history->credit = 0;
    history->deferred.count = 0;
    history->has_writes = history->has_narrow = false;
    history->read_traits = history->write_traits = 0;
    if (history->pages.count)
        number_map_clear(&history->pages, NULL);
    if (history->first_row < history->end_row)
        memset(history->rows.items + history->first_row, 0,
               (history->end_row - history->first_row) * sizeof(HistoryRow));
    history->first_row = SIZE_MAX;
    history->end_row = 0;
}

void history_forget(AccessHistory *history) {
    history_clear(history);
    history->forgot = true;
}

void history_free(AccessHistory *history) {
    number_map_clear(&history->pages, NULL);
    LIST_FREE(history->records);
    LIST_FREE(history->deferred);
    LIST_FREE(history->rows);
    *history = (AccessHistory){0};
}
