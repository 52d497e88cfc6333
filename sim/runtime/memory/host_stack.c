#include "sim/runtime/memory/host_stack.h"

#include "sim/ptx/bytes/host_poison.h"
#include "sim/trace/overlap.h"

#include <pthread.h>

static _Atomic bool poison_is_data;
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

__attribute__((constructor)) static void on_load(void) {
    main_stack = own_stack();
}

static bool holds(ByteRange stack, uint64_t start, uint64_t length) {
    return start - stack.offset < stack.length && length <= range_end(stack) - start;
}

// Other threads often fill the main one's arrays.
static bool is_live_local(uint64_t start, uint64_t length) {
    return holds(own_stack(), start, length) ? start > (uintptr_t)__builtin_frame_address(0)
                                             : holds(main_stack, start, length);
}

void host_stack_note_write(ByteRange range) {
    uint32_t poison = STACK_POISON;
    bool is_local = is_live_local(range_end(range) - 1, 1);
    for (uint64_t i = 0; is_local && i < range.count && !poison_is_data; i++) {
        uint64_t start = range.offset + i * range.stride;
        if (is_live_local(start, range.length) &&
            memmem((void *)start, range.length, &poison, sizeof poison))
            poison_is_data = true;
    }
}

bool host_stack_tells(const void *address) {
    return !poison_is_data && is_live_local((uintptr_t)address, 1);
}
