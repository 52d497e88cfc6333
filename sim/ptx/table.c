#include "sim/ptx/table.h"

static void grow(Table *table) {
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->entries = allocate(table->capacity, sizeof *table->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *table_probe(table, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void **table_slot(Table *table, u64 key) {
    if (2 * table->count >= table->capacity)
        grow(table);
    TableEntry *entry = table_probe(table, key);
    table->count += !entry->key;
    entry->key = key;
    return &entry->value;
}

void table_clear(Table *table, void (*release)(void *value)) {
    for (size_t i = 0; release && i < table->capacity; i++)
        if (table->entries[i].key)
            release(table->entries[i].value);
    free(table->entries);
    *table = (Table){0};
}
