#include "sim/runtime/work/flag_store.h"

#include "sim/runtime/ranks/commons.h"
#include "support/alloc.h"
#include "support/text.h"

#include <stdlib.h>

// Shared blocks lie in parts, each twice as large as the last. Any other's number is its address.
enum { FIRST_PART_BYTES = 1 << 16, MOST_PARTS = 32, PART_SHIFT = 56 };

static size_t part_bytes(size_t part) {
    return (size_t)FIRST_PART_BYTES << part;
}

Stored store_take(size_t bytes, bool is_shared) {
    static struct { size_t part, used; } * next;
    if (!is_shared)
        return (uintptr_t)allocate(1, bytes);
    if (!next)
        next = commons_open("flag-store", sizeof *next);
    for (; next->used + bytes > part_bytes(next->part); next->used = 0)
        next->part++;
    next->used += bytes;
    return (next->part + 1) << PART_SHIFT | (next->used - bytes);
}

void *store_at(Stored block) {
    static char *parts[MOST_PARTS];
    if (!(block >> PART_SHIFT))
        return (void *)(uintptr_t)block;
    size_t part = (block >> PART_SHIFT) - 1;
    if (!parts[part])
        parts[part] = commons_open(phrase("flag-store-%zu", part).text, part_bytes(part));
    return parts[part] + block % (1ULL << PART_SHIFT);
}

void store_give_back(Stored block) {
    if (!(block >> PART_SHIFT))
        free(store_at(block));
}
