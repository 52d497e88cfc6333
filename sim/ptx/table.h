// A hash table from numbers other than 0 to pointers. Starts as {0}.
#ifndef HALOLAB_SIM_PTX_TABLE_H
#define HALOLAB_SIM_PTX_TABLE_H

#include "sim/ptx/lanes.h"

typedef struct {
    u64 key;
    void *value;
} TableEntry;

typedef struct {
    TableEntry *entries;
    size_t count, capacity; // a power of two
} Table;

// The key's entry, or the empty one where it belongs.
static inline TableEntry *table_probe(const Table *table, u64 key) {
    for (size_t place = key * 0x9e3779b97f4a7c15U >> 32;; place++) {
        TableEntry *entry = &table->entries[place & (table->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

static inline void *table_get(const Table *table, u64 key) {
    return table->count ? table_probe(table, key)->value : NULL;
}

// Where the key's value is kept, until another key is added. A new key's is NULL.
void **table_slot(Table *table, u64 key);
// Empties the table, and gives each value to `release`, if there is one.
void table_clear(Table *table, void (*release)(void *value));

#endif
