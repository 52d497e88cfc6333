// A hash table from any bytes to a value of fixed size. Starts as {0}. Values never move.
#ifndef HALOLAB_SUPPORT_TABLE_H
#define HALOLAB_SUPPORT_TABLE_H

#include "support/list.h"

typedef struct {
    struct TableEntry **buckets;
    size_t bucket_count;
    LIST(void *) values; // in the order in which they were added
} Table;

// The key's value, which is all zero if the key is new.
NEVER_NULL void *table_at(Table *table, const void *key, size_t key_size, size_t value_size);
void table_free(Table *table);

// For a key that is an object with no padding.
#define TABLE_AT(table, key, type) ((type *)table_at(table, &(key), sizeof(key), sizeof(type)))

#endif
