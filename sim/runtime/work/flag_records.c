#include "sim/runtime/work/flag_records.h"

#include <string.h>

// The releases that a flag holds before its older half is merged. That loses nothing unless a
// waiter's test picks one of them.
enum { FEWEST_RELEASES = 2, MOST_UNTESTED = 16, MOST_TESTED = 4096, FEWEST_RECORDS = 4 };

static FlagRecord *probe(const FlagTable *table, uint64_t key) {
    FlagRecord *records = store_at(table->records);
    for (size_t place = key * 0x9e3779b97f4a7c15U >> 32;; place++) {
        FlagRecord *record = &records[place & (table->capacity - 1)];
        if (record->key == key || !record->key)
            return record;
    }
}

static void grow_table(FlagTable *table) {
    FlagTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FEWEST_RECORDS;
    table->records = store_take(table->capacity * sizeof(FlagRecord), table->is_shared);
    const FlagRecord *records = store_at(old.records);
    for (size_t i = 0; i < old.capacity; i++)
        if (records[i].key)
            *probe(table, records[i].key) = records[i];
    store_give_back(old.records);
}

const FlagRecord *record_if_any(Flag flag) {
    static const FlagRecord none;
    return flag.table->count ? probe(flag.table, flag.offset + 1) : &none;
}

FlagRecord *record_of(Flag flag) {
    if (2 * flag.table->count >= flag.table->capacity)
        grow_table(flag.table);
    FlagRecord *record = probe(flag.table, flag.offset + 1);
    flag.table->count += !record->key;
    record->key = flag.offset + 1;
    return record;
}

static void merge_older_half(FlagRecord *record) {
    Release *all = releases_of(record);
    uint32_t half = record->count / 2, kept = 0;
    for (uint32_t i = 0; i < half; i++) {
        Release release = all[i], *same = all;
        while (same < all + kept && !same_party(same, &release))
            same++;
        if (same < all + kept && !release.for_all.operation)
            release.for_all = same->for_all;
        kept += same == all + kept;
        *same = release;
        same->is_merged = true;
        same->has_value = false;
    }
    memmove(all + kept, all + half, (record->count - half) * sizeof *all);
    record->count -= half - kept;
}

Release *record_add(const FlagTable *table, FlagRecord *record, Release release) {
    bool is_full = record->count == record->capacity;
    if (is_full && record->count >= (record->is_tested ? MOST_TESTED : MOST_UNTESTED))
        merge_older_half(record);
    if (is_full && 4 * record->count >= 3 * record->capacity) {
        Stored old = record->releases;
        record->capacity = record->capacity ? 2 * record->capacity : FEWEST_RELEASES;
        record->releases = store_take(record->capacity * sizeof release, table->is_shared);
        if (old)
            memcpy(releases_of(record), store_at(old), record->count * sizeof release);
        store_give_back(old);
    }
    releases_of(record)[record->count] = release;
    return &releases_of(record)[record->count++];
}

void records_copy(FlagTable *to, const FlagTable *from) {
    const FlagRecord *records = store_at(from->records);
    for (size_t i = 0; i < from->capacity; i++)
        for (uint32_t at = 0; at < records[i].count; at++)
            record_add(to, record_of((Flag){to, .offset = records[i].key - 1}),
                       releases_of(&records[i])[at]);
}

void records_free(FlagTable *table) {
    const FlagRecord *records = store_at(table->records);
    for (size_t i = 0; i < table->capacity; i++)
        store_give_back(records[i].releases);
    store_give_back(table->records);
}
