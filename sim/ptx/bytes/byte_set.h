// This folder keeps facts about each byte of a buffer, for the interpreter and for the runtime.
//
// The set of bytes touched in one allocation: a bit a byte, so that adding is a few stores.
#ifndef HALOLAB_SIM_PTX_BYTES_BYTE_SET_H
#define HALOLAB_SIM_PTX_BYTES_BYTE_SET_H

#include "sim/trace/byte_range.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t *words;
    size_t first_word, last_word; // bounds of the words in use
    size_t mapped_bytes;
} ByteSet;

// Zeroed memory, which takes room only where it is written.
void *allocate_lazily(size_t bytes, size_t *mapped_bytes);
void free_lazily_allocated(void *memory, size_t mapped_bytes);

// An empty set for offsets below `size`. Memory is taken only where bytes are added.
ByteSet byte_set_create(uint64_t size);
void byte_set_free(ByteSet *set);

// Memory moves in bursts of this many bytes, which is one word of a set.
enum { BURST_BYTES = 64 };

typedef struct {
    uint64_t touched, partly; // the second counts those that the set does not fill
} Bursts;

Bursts byte_set_bursts(const ByteSet *set);

// Appends the set to `ranges` in rising order, empties it, and returns how many bytes it held.
uint64_t byte_set_drain(ByteSet *set, ByteRanges *ranges);

static inline bool byte_set_is_empty(const ByteSet *set) {
    return !set->words || set->first_word > set->last_word;
}

static inline bool byte_set_holds(const ByteSet *set, uint64_t offset, uint64_t length) {
    uint64_t end = offset + length - 1;
    size_t first = offset / 64, last = end / 64;
    uint64_t head = ~0ULL << offset % 64, tail = ~0ULL >> (63 - end % 64);
    if (first == last)
        return !(~set->words[first] & head & tail);
    uint64_t missing = (~set->words[first] & head) | (~set->words[last] & tail);
    for (size_t word = first + 1; word < last; word++)
        missing |= ~set->words[word];
    return !missing;
}

// For more than 64 bytes, and at most 128.
static inline void byte_set_add_long(ByteSet *set, uint64_t offset, uint64_t length) {
    uint64_t end = offset + length - 1, tail = ~0ULL >> (63 - end % 64);
    size_t first = offset / 64, last = end / 64;
    set->words[first] |= ~0ULL << offset % 64;
    set->words[first + 1] |= last > first + 1 ? ~0ULL : 0;
    set->words[last] |= tail;
    if (first < set->first_word)
        set->first_word = first;
    if (last > set->last_word)
        set->last_word = last;
}

// Returns whether any of the bytes was there already.
static inline __attribute__((always_inline)) bool byte_set_add(ByteSet *set, uint64_t offset,
                                                               uint64_t length) {
    uint64_t end = offset + length - 1;
    size_t first = offset / 64, last = end / 64;
    uint64_t head = ~0ULL << offset % 64, tail = ~0ULL >> (63 - end % 64);
    uint64_t *words = set->words, there;
    if (first == last) {
        there = words[first] & head & tail;
        words[first] |= head & tail;
    } else {
        there = (words[first] & head) | (words[last] & tail);
        for (size_t word = first + 1; word < last; word++)
            there |= words[word];
        // A warp's access has few whole words: storing the first here spares most a loop.
        words[first] |= head;
        words[last] |= tail;
        if (last - first > 1)
            words[first + 1] = ~0ULL;
        for (size_t word = first + 2; word < last; word++)
            words[word] = ~0ULL;
    }
    if (first < set->first_word)
        set->first_word = first;
    if (last > set->last_word)
        set->last_word = last;
    return there != 0;
}

#endif
