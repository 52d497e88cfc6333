// What new host memory and a kernel's local variables are filled with. Code that the simulator does
// not watch, such as read() or a library, may write there too. So a byte counts as never written
// only while its aligned word still has this value, which data are unlikely to have.
#ifndef HALOLAB_SIM_PTX_BYTES_HOST_POISON_H
#define HALOLAB_SIM_PTX_BYTES_HOST_POISON_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// A NaN as a float, and so are two as a double.
#define HOST_POISON 0xfffa5ac3U

// What gcc fills the host's local variables with.
#define STACK_POISON 0xfefefefeU

// A last part of a word is filled as a whole.
static inline void fill_with_host_poison(void *start, size_t size) {
    uint32_t word = HOST_POISON;
    for (size_t at = 0; at < size; at += sizeof word)
        memcpy((char *)start + at, &word, sizeof word);
}

static inline bool is_in_poisoned_word(const uint8_t *byte) {
    uint32_t word;
    memcpy(&word, byte - (uintptr_t)byte % sizeof word, sizeof word);
    return word == HOST_POISON;
}

static inline bool any_poisoned_word(const uint8_t *bytes, size_t length) {
    bool any = is_in_poisoned_word(bytes + length - 1);
    for (size_t at = 0; at < length; at += sizeof(uint32_t))
        any |= is_in_poisoned_word(bytes + at);
    return any;
}

#endif
