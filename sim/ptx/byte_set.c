#include "sim/ptx/byte_set.h"

ByteSet byte_set_create(uint64_t size) {
    return (ByteSet){.words = allocate(size / 64 + 1, sizeof(uint64_t)), .first_word = SIZE_MAX};
}

void byte_set_free(ByteSet *set) {
    free(set->words);
    *set = (ByteSet){0};
}

static void add_piece(ByteRanges *ranges, uint64_t offset, uint64_t length) {
    ByteRange *last = ranges->count ? &LAST(*ranges) : NULL;
    if (last && last->length == length && last->count == 1)
        last->stride = offset - last->offset;
    if (last && last->length == length && offset == last->offset + last->count * last->stride)
        last->count++;
    else
        PUSH(*ranges, {.offset = offset, .length = length, .count = 1});
}

uint64_t byte_set_drain(ByteSet *set, ByteRanges *ranges) {
    if (!set->words || set->first_word > set->last_word)
        return 0;
    uint64_t total = 0, start = 0, inside = 0;
    // One word more than is in use closes the last piece.
    for (size_t index = set->first_word; index <= set->last_word + 1; index++) {
        uint64_t word = index <= set->last_word ? set->words[index] : 0;
        if (word)
            set->words[index] = 0;
        for (uint64_t edges = word ^ (word << 1 | inside); edges; edges &= edges - 1) {
            uint64_t offset = index * 64 + (uint64_t)__builtin_ctzll(edges);
            inside ^= 1;
            if (inside) {
                start = offset;
            } else {
                add_piece(ranges, start, offset - start);
                total += offset - start;
            }
        }
    }
    set->first_word = SIZE_MAX;
    set->last_word = 0;
    return total;
}
