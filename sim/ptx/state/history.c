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
void history_thin(AccessHistory *history, u32 *list, bool keeps_warps) {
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
        RowBytes bytes =
            unobserved_bytes(record, &observed) & ~(keeps_warps ? 0 : blocks.twice | warps.twice);
        for (u32 newer = *warp_start; (bytes & warps.present) && newer != *link;
             newer = records[newer].older)
            if (same_threads(&records[newer], record))
                bytes &= ~records[newer].bytes;
        blocks.present |= bytes;
        warps.present |= bytes;
        link = history_keep(history, link, bytes);
    }
}

void history_clear(AccessHistory *history) {
    if (history->records.count > 1)
        history->records.count = 1;
    history->spare = 0;
    history->deferred.count = 0;
    history->has_writes = history->has_narrow = false;
    history->count_kinds = 0;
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
