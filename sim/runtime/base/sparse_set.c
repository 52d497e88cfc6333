#include "sim/runtime/base/sparse_set.h"

#include "sim/ptx/bytes/byte_set.h"
#include "sim/runtime/base/own_lock.h"

#include <stdbool.h>

enum { CHUNK_BYTES = 1 << 16, CHUNK_WORDS = CHUNK_BYTES / 64 + 1, CHUNKS_IN_SLAB = 128 };

typedef struct Chunk {
    uint64_t start;
    ByteSet bytes;
} Chunk;

// The bits are kept out of the heap. There they would come between the program's small blocks, so
// that each block had a chunk to itself, which would need bits again.
static mtx_t lock;
static LIST(uint64_t *) spare_bits; // all clear

static ByteSet take_bits(void) {
    HOLD(lock);
    if (spare_bits.count == 0) {
        size_t mapped_bytes;
        uint64_t *slab =
            allocate_lazily(sizeof *slab * CHUNK_WORDS * CHUNKS_IN_SLAB, &mapped_bytes);
        for (size_t i = CHUNKS_IN_SLAB; i-- > 0;)
            PUSH(spare_bits, slab + i * CHUNK_WORDS);
    }
    return (ByteSet){.words = spare_bits.items[--spare_bits.count], .first_word = SIZE_MAX};
}

static void give_back_bits(const ByteSet *drained) {
    HOLD(lock);
    PUSH(spare_bits, drained->words);
}

static void continue_as_child(void) {
    lock = (mtx_t){0};
    spare_bits = (__typeof__(spare_bits)){0};
}

__attribute__((constructor)) static void on_load(void) {
    pthread_atfork(NULL, NULL, continue_as_child);
}

static Chunk *chunk_at(SparseSet *set, uint64_t start) {
    Chunk *chunk = TABLE_AT(&set->chunks, start, Chunk);
    if (!chunk->bytes.words)
        *chunk = (Chunk){start, take_bits()};
    return chunk;
}

void sparse_set_add(SparseSet *set, uint64_t start, uint64_t length) {
    while (length > 0) {
        uint64_t offset = start % CHUNK_BYTES;
        uint64_t part = length < CHUNK_BYTES - offset ? length : CHUNK_BYTES - offset;
        if (!set->recent || set->recent->start != start - offset)
            set->recent = chunk_at(set, start - offset);
        byte_set_add(&set->recent->bytes, offset, part);
        start += part;
        length -= part;
    }
}

static int compare_chunks(const void *a, const void *b) {
    uint64_t first = (*(Chunk *const *)a)->start, second = (*(Chunk *const *)b)->start;
    return (first > second) - (first < second);
}

static void append(ByteRanges *ranges, ByteRange range) {
    ByteRange *last = ranges->count ? &LAST(*ranges) : NULL;
    if (last && last->count == 1 && range.count == 1 && last->offset + last->length == range.offset)
        last->length += range.length;
    else
        PUSH(*ranges, range);
}

uint64_t sparse_set_drain(SparseSet *set, ByteRanges *ranges) {
    if (!set->recent)
        return 0;
    qsort(set->chunks.values.items, set->chunks.values.count, sizeof(void *), compare_chunks);
    uint64_t total = 0;
    ByteRanges within = {0};
    FOR_EACH (value, set->chunks.values) {
        Chunk *chunk = *value;
        within.count = 0;
        total += byte_set_drain(&chunk->bytes, &within);
        give_back_bits(&chunk->bytes);
        FOR_EACH (range, within) {
            range->offset += chunk->start;
            append(ranges, *range);
        }
    }
    LIST_FREE(within);
    table_free(&set->chunks);
    set->recent = NULL;
    return total;
}

void sparse_set_add_ranges(SparseSet *set, const ByteRanges *ranges) {
    FOR_EACH (range, *ranges)
        for (uint64_t piece = 0; piece < range->count; piece++)
            sparse_set_add(set, range->offset + piece * range->stride, range->length);
}

uint64_t sparse_set_drain_count(SparseSet *set) {
    ByteRanges unused = {0};
    uint64_t bytes = sparse_set_drain(set, &unused);
    LIST_FREE(unused);
    return bytes;
}
