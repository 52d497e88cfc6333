// gcc's -fsanitize=thread makes each load, store and function call one of these, which normally
// come from libtsan. The C library's functions arrive through the linker's --wrap.
#include "sim/ptx/bytes/host_poison.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/memory/backing.h"
#include "sim/runtime/memory/heap_blocks.h"
#include "sim/runtime/memory/host_buffers.h"
#include "sim/runtime/memory/unwritten_on_host.h"
#include "sim/runtime/memory/unwritten_values.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/queue/callback_data.h"
#include "sim/runtime/queue/lent_frames.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"

#include <string.h>

void __tsan_init(void) {
    host_code_is_watched = true;
}

void __tsan_vptr_update(void) {}

void __tsan_func_entry(const void *caller) {
    Watch *own = watch == &no_watch ? watch_start() : watch;
    own->callers[own->depth++ % KEPT_CALLERS] = caller;
}

void __tsan_func_exit(void) {
    watch->depth -= watch->depth > 0;
    if (watch->depth < watch->lender_depth)
        frames_note_return(CALLER, callback_data_note_return);
}

// Looking costs as much as a CUDA call, so each instruction gets only so many looks. Other memory
// gets none: a look would cut the thread's record wherever luck had left the poison.
static bool takes_a_look(const void *code, const void *address, bool is_suspect) {
    enum { INSTRUCTIONS = 256, MOST_LOOKS = 16 };
    static _Thread_local uint8_t looks[INSTRUCTIONS];
    uint8_t *own_looks = &looks[(uintptr_t)code % INSTRUCTIONS];
    if (*own_looks == MOST_LOOKS || watch->paused || this_thread.in_callback ||
        this_thread.depth > 0 || !(is_suspect || host_buffers_hold(address)))
        return false;
    ++*own_looks;
    thread_record_pending();
    return true;
}

// Data could hold one such word by chance. The margin gives a block's last word its neighbour.
static bool is_undelivered(HeapBlock block, const uint8_t *address, size_t size) {
    return block.has_delivery && size >= sizeof(uint32_t) &&
           is_in_poisoned_word(address + sizeof(uint32_t)) &&
           !unwritten_on_host_meets(address, size);
}

__attribute__((noinline, cold)) static void check_poisoned_read(const void *code,
                                                                const void *address, size_t size) {
    HeapBlock block = watch->paused ? (HeapBlock){0} : heap_block_at(address);
    bool is_in_heap = is_undelivered(block, address, size);
    if (!takes_a_look(code, address, is_in_heap))
        return;
    ENTER_ANYWAY("host code");
    Allocation *allocation = entered == cudaSuccess ? allocation_at(address) : NULL;
    if (allocation)
        follow_host_read(allocation, address, size, call_site());
    else if (is_in_heap && entered == cudaSuccess && follows_unwritten_values())
        report_undelivered(block.site, (uintptr_t)address - (uintptr_t)block.start, call_site());
}

// For a move that has been made, and whose accesses have been noted.
static void follow_move(const void *code, void *to, const void *from, size_t size) {
    bool has_arrived = unwritten_on_host_exists() && unwritten_on_host_meets(from, size);
    if ((!has_arrived && !(host_buffers_exist() && any_poisoned_word(from, size))) ||
        !takes_a_look(code, from, has_arrived))
        return;
    ENTER_ANYWAY("memcpy");
    Allocation *source = entered == cudaSuccess ? allocation_at(from) : NULL;
    if (entered == cudaSuccess &&
        (!source || size <= source->buffer.address + source->buffer.size - (uintptr_t)from))
        follow_host_move(to, (LocatedBytes){source, (uint8_t *)from}, size);
}

// At once, since the program may overwrite the bytes before its next call. The record either
// reports them, or shows that the program had written that value.
__attribute__((noinline, cold)) static void check_arrived_read(const void *address, size_t size) {
    if (!watch->paused && this_thread.depth == 0 && unwritten_on_host_holds(address, size))
        thread_record_pending();
}

// A wider read may take padding along.
#define ACCESSES(size)                                                                             \
    void __tsan_read##size(const void *address) {                                                  \
        bool has_host_poison = (size) <= sizeof(double) && is_in_poisoned_word(address);           \
        if (has_host_poison)                                                                       \
            check_poisoned_read(CALLER, address, size);                                            \
        host_access(CALLER, address, size, USE_READ);                                              \
        if ((size) <= sizeof(double) &&                                                            \
            (has_host_poison || *(const uint8_t *)address == POISON) &&                            \
            unwritten_on_host_exists())                                                            \
            check_arrived_read(address, size);                                                     \
    }                                                                                              \
    void __tsan_write##size(const void *address) {                                                 \
        host_access(CALLER, address, size, USE_WRITE);                                             \
    }

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

void __tsan_read_range(const void *address, size_t size) {
    host_access(CALLER, address, size, USE_READ);
}

void __tsan_write_range(const void *address, size_t size) {
    host_access(CALLER, address, size, USE_WRITE);
}

// These do their work first, so that a wild size crashes as it would have.
void *__wrap_memmove(void *to, const void *from, size_t size) {
    memmove(to, from, size);
    host_access(CALLER, from, size, USE_MOVE);
    host_access(CALLER, to, size, USE_WRITE);
    if (size > 0)
        follow_move(CALLER, to, from, size);
    return to;
}

__attribute__((alias("__wrap_memmove"))) void *__wrap_memcpy(void *to, const void *from,
                                                             size_t size);

void *__wrap_memset(void *to, int value, size_t size) {
    memset(to, value, size);
    host_access(CALLER, to, size, USE_WRITE);
    return to;
}

int __wrap_memcmp(const void *a, const void *b, size_t size) {
    int order = memcmp(a, b, size);
    host_access(CALLER, a, size, USE_READ);
    host_access(CALLER, b, size, USE_READ);
    return order;
}
