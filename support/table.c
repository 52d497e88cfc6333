#include "support/table.h"

#include <stdint.h>
#include <string.h>

typedef struct TableEntry {
    struct TableEntry *next;
    uint64_t hash;
    size_t key_size;
    max_align_t value[]; // followed by the key
} Entry;

static uint64_t hash_of(const char *bytes, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, bytes + at, sizeof word);
        else
            memcpy(&word, bytes + at, size - at);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static Entry *entry_of(void *value) {
    return (Entry *)((char *)value - offsetof(Entry, value));
}

static void link_entry(Table *table, Entry *entry) {
    Entry **bucket = &table->buckets[entry->hash & (table->bucket_count - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(Table *table) {
    free(table->buckets);
    table->bucket_count = table->bucket_count ? 4 * table->bucket_count : 16;
    table->buckets = allocate(table->bucket_count, sizeof(Entry *));
    FOR_EACH (value, table->values)
        link_entry(table, entry_of(*value));
}

void *table_at(Table *table, const void *key, size_t key_size, size_t value_size) {
    if (table->values.count == table->bucket_count)
        grow(table);
    uint64_t hash = hash_of(key, key_size);
    for (Entry *entry = table->buckets[hash & (table->bucket_count - 1)]; entry;
         entry = entry->next)
        if (entry->hash == hash && entry->key_size == key_size &&
            memcmp((char *)entry->value + value_size, key, key_size) == 0)
            return entry->value;
    Entry *entry = allocate(1, sizeof(Entry) + value_size + key_size);
    entry->hash = hash;
    entry->key_size = key_size;
    memcpy((char *)entry->value + value_size, key, key_size);
    link_entry(table, entry);
    PUSH(table->values, entry->value);
    return entry->value;
}

void table_free(Table *table) {
    FOR_EACH (value, table->values)
        free(entry_of(*value));
    LIST_FREE(table->values);
    free(table->buckets);
    *table = (Table){0};
}
