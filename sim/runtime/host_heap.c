#include "sim/runtime/host_heap.h"

#include "sim/runtime/host_accesses.h"
#include "sim/runtime/real.h"
#include "sim/runtime/threads.h"

#include <malloc.h>
#include <sys/mman.h>

// Large blocks go back at once, so that using one afterwards crashes as it would have.
enum { MOST_HELD = 64, LARGE_BYTES = 64 << 10 };

#define QUICK_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

static QUICK_THREAD_LOCAL void *held[MOST_HELD];
static QUICK_THREAD_LOCAL int held_count;

static void really_free(void *block) {
    static QUICK_THREAD_LOCAL bool looking; // dlsym may free
    if (looking)
        return;
    looking = true;
    Function *real = REAL_IN("libc.so.6", free);
    looking = false;
    CALL_REAL(real, block, 0, 0, 0);
}

void host_heap_release(void) {
    while (held_count > 0)
        really_free(held[--held_count]);
}

static bool is_watched(const void *block, const void *caller) {
    return block && watch != &no_watch && is_programs_call(caller);
}

void free(void *ptr) {
    if (!is_watched(ptr, CALLER))
        return really_free(ptr);
    bool twice = false; // the C library should get to say so now
    for (int i = 0; i < held_count; i++)
        twice |= held[i] == ptr;
    size_t size = malloc_usable_size(ptr);
    if (size > 0)
        host_gives_back(CALLER, ptr, size);
    held[held_count++] = ptr;
    if (twice || size == 0 || size >= LARGE_BYTES || held_count == MOST_HELD)
        thread_settle();
}

static void give_back_now(const void *caller, const void *start, size_t size) {
    host_gives_back(caller, start, size);
    thread_settle();
}

void *realloc(void *ptr, size_t size) {
    if (is_watched(ptr, CALLER)) {
        size_t usable = malloc_usable_size(ptr);
        if (size <= usable && size > usable / 2)
            return ptr;
        if (usable > 0)
            give_back_now(CALLER, ptr, usable);
    }
    return (void *)CALL_REAL(REAL_IN("libc.so.6", realloc), ptr, size, 0, 0);
}

int __wrap_munmap(void *start, size_t size) {
    if (is_watched(start, CALLER) && size > 0)
        give_back_now(CALLER, start, size);
    return munmap(start, size);
}
