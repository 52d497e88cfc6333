#include "sim/runtime/memory/host_stack.h"

#include "sim/ptx/bytes/host_poison.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/trace/overlap.h"
#include "support/table.h"

static mtx_t lock;
static Table words_of_data;
static ByteRange main_stack;

ByteRange own_stack(void) {
    static _Thread_local ByteRange stack;
    pthread_attr_t attributes;
    if (stack.count == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start = NULL;
        size_t size = 0;
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
        stack = (ByteRange){(uintptr_t)start, size, 0, 1};
    }
    return stack;
}

// With no limit on the stack, other memory may come to lie in what is set aside for it.
__attribute__((constructor)) static void on_load(void) {
    enum { MOST_BYTES = 1 << 30 };
    ByteRange whole = own_stack();
    uint64_t length = whole.length < MOST_BYTES ? whole.length : MOST_BYTES;
    main_stack = (ByteRange){whole.offset + whole.length - length, length, 0, 1};
}

static bool holds(ByteRange stack, uint64_t start, uint64_t length) {
    return start - stack.offset < stack.length && length <= range_end(stack) - start;
}

// Other threads often fill the main one's arrays.
static bool is_live_local(uint64_t start, uint64_t length) {
    return holds(own_stack(), start, length) ? start > (uintptr_t)__builtin_frame_address(0)
                                             : holds(main_stack, start, length);
}

static bool has_poison(uint64_t word) {
    return memcmp((void *)word, &(uint32_t){STACK_POISON}, sizeof(uint32_t)) == 0;
}

// The writer's frame may have gone, and the poison be a later function's.
void host_stack_note_write(ByteRange range) {
    for (uint64_t i = is_live_local(range_end(range) - 1, 1) ? 0 : range.count; i < range.count;
         i++) {
        uint64_t start = range.offset + i * range.stride;
        uint64_t end = is_live_local(start, range.length) ? start + range.length : 0;
        for (uint64_t word = start - start % sizeof(uint32_t); word < end;
             word += sizeof(uint32_t)) {
            if (!has_poison(word))
                continue;
            HOLD(lock);
            *TABLE_AT(&words_of_data, word, bool) = true;
        }
    }
}

bool is_host_local(const void *address) {
    return is_live_local((uintptr_t)address, 1);
}

bool is_unwritten_local(const uint8_t *word) {
    uint64_t address = (uintptr_t)word;
    if (!has_poison(address))
        return false;
    HOLD(lock);
    return !*TABLE_AT(&words_of_data, address, bool);
}
