// The accesses that a later one could race with, kept by rows of 128 bytes of memory.
//
// One record stands for a run of lanes, so a warp's coalesced access adds one or two.
#ifndef HALOLAB_SIM_PTX_STATE_HISTORY_H
#define HALOLAB_SIM_PTX_STATE_HISTORY_H

#include "sim/ptx/state/number_map.h"

enum { ROW_BYTES = 128, PAGE_ROWS = 32, ADDED_BEFORE_THINNING = 64 };
// These come to 192 MiB, and last for 512 MiB of coalesced accesses.
enum { MOST_RECORDS = 1 << 22 };

__extension__ typedef unsigned __int128 RowBytes; // a bit for each

// PTX calls the volatile, relaxed, acquiring, releasing and atomic accesses strong.
typedef enum __attribute__((packed)) {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_STRONG_READ,
    ACCESS_STRONG_WRITE,
    ACCESS_ATOMIC,
    ACCESS_VOLATILE_WRITE, // to shared memory: strong for strong accesses, and plain for the rest
} AccessKind;

static inline bool is_data_write(AccessKind kind) {
    return kind == ACCESS_WRITE || kind == ACCESS_VOLATILE_WRITE;
}

static inline bool only_reads(AccessKind kind) {
    return kind == ACCESS_READ || kind == ACCESS_STRONG_READ;
}

static inline bool only_writes(AccessKind kind) {
    return is_data_write(kind) || kind == ACCESS_STRONG_WRITE;
}

typedef struct {
    RowBytes bytes;
    const PtxLine *line;
    u32 block, time; // the block's number in the grid, and what its clock showed
    // With a stride, lane L had the bytes from origin + L * stride on. Without, `lanes` had all.
    u32 lanes;
    s16 origin;
    u8 stride, warp;
    AccessKind kind;
    u8 traits;
    u32 older; // the next in its list, or 0
} AccessRecord;

typedef enum { LIST_READS, LIST_WRITES, LIST_STRONG, LISTS } RowList;

typedef struct {
    RowBytes bytes[LISTS]; // each list has at most these
    u32 newest[LISTS];
    u8 added[LISTS];
} HistoryRow;

// An access by `lanes` lanes from `first` on, of `width` bytes each, which lie `stride` apart.
typedef struct {
    u64 address; // generic
    const PtxLine *line;
    u32 block, time;
    u8 width, stride, first, lanes, warp;
    AccessKind kind;
    u8 traits;
} StridedAccess;

// Starts as {0}.
typedef struct {
    LIST(AccessRecord) records;
    u32 spare;
    // Accesses that are sure to race with nothing so far. Most never need to go into rows.
    LIST(StridedAccess) deferred;
    bool has_writes;              // plain ones
    u8 read_traits, write_traits; // of its plain reads, and of its strong writes
    bool has_narrow;              // accesses, to global memory
    bool forgot;                  // earlier accesses, to keep within a limit on memory
    s64 credit;                   // how many records history_drop_repeats may go through
    LIST(HistoryRow) rows;
    size_t first_row, end_row; // those in use lie between
    NumberMap pages;           // for global memory: where in `rows` each page ends
} AccessHistory;

static inline u32 lanes_at(const AccessRecord *record, int byte) {
    return record->stride ? 1U << ((byte - record->origin) >> __builtin_ctz(record->stride))
                          : record->lanes;
}

// Field by field, so that the compiler can keep a new record in registers.
static inline void copy_record(AccessRecord *to, const AccessRecord *from) {
    to->bytes = from->bytes;
    to->line = from->line;
    to->block = from->block;
    to->time = from->time;
    to->lanes = from->lanes;
    to->origin = from->origin;
    to->stride = from->stride;
    to->warp = from->warp;
    to->kind = from->kind;
    to->traits = from->traits;
}

// Whether the two would have the same threads at any byte.
static inline bool same_threads(const AccessRecord *a, const AccessRecord *b) {
    return a->lanes == b->lanes && a->origin == b->origin && a->stride == b->stride &&
           a->warp == b->warp && a->block == b->block;
}

// Goes through a list of strong accesses from the newest, and returns the bytes that still count.
// A write that another strong access has read does not: who draws the last ticket from a counter
// may reset it.
static inline RowBytes unobserved_bytes(const AccessRecord *record, RowBytes *observed) {
    RowBytes bytes = only_reads(record->kind) ? record->bytes : record->bytes & ~*observed;
    if (record->kind == ACCESS_STRONG_READ || record->kind == ACCESS_ATOMIC)
        *observed |= record->bytes;
    return bytes;
}

static inline HistoryRow *shared_row(AccessHistory *history, size_t number) {
    if (number < history->first_row)
        history->first_row = number;
    if (number >= history->end_row)
        history->end_row = number + 1;
    return &history->rows.items[number];
}

// An empty history for a launch's global memory, which lasts until the next call.
AccessHistory *global_history(void);
// May forget all that came before, to keep within a limit on memory.
HistoryRow *global_row(AccessHistory *history, u64 number);

u32 history_grow(AccessHistory *history);
// Each drops accesses that others stand for. In the second, only a thread's own later ones do.
void history_thin(AccessHistory *history, u32 *list);
void history_drop_repeats(AccessHistory *history, u32 *list);

// Returns the list, if it is time to thin it.
static inline __attribute__((always_inline)) u32 *
history_add(AccessHistory *history, HistoryRow *row, const AccessRecord *record) {
    RowList list = record->kind == ACCESS_READ   ? LIST_READS
                   : is_data_write(record->kind) ? LIST_WRITES
                                                 : LIST_STRONG;
    row->bytes[list] |= record->bytes;
    u32 older = row->newest[list];
    if (older) {
        AccessRecord *last = &history->records.items[older];
        if (same_threads(last, record) && last->time == record->time &&
            last->kind == record->kind && last->traits == record->traits &&
            same_line(*last->line, *record->line)) {
            last->bytes |= record->bytes;
            return NULL;
        }
    }
    u32 index = history->spare;
    if (index)
        history->spare = history->records.items[index].older;
    else if (history->records.count < history->records.capacity)
        index = (u32)history->records.count++;
    else
        index = history_grow(history);
    copy_record(&history->records.items[index], record);
    history->records.items[index].older = older;
    row->newest[list] = index;
    return ++row->added[list] % ADDED_BEFORE_THINNING == 0 ? &row->newest[list] : NULL;
}

// Leaves a record these bytes, or removes it if they are none. Returns the link to the next.
static inline u32 *history_keep(AccessHistory *history, u32 *link, RowBytes bytes) {
    u32 index = *link;
    AccessRecord *record = &history->records.items[index];
    record->bytes = bytes;
    if (bytes)
        return &record->older;
    *link = record->older;
    record->older = history->spare;
    history->spare = index;
    return link;
}

// Adds empty rows.
void history_extend(AccessHistory *history, size_t rows);
void history_clear(AccessHistory *history);
// Clears it in the midst of a launch.
void history_forget(AccessHistory *history);
void history_free(AccessHistory *history);

#endif
