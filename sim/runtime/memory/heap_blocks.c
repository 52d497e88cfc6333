#include "sim/runtime/memory/heap_blocks.h"

#include <pthread.h>
#include <search.h>
#include <threads.h>

// No two overlap, so a range finds one that it touches.
static void *blocks;
static mtx_t lock;
// The tree's own nodes come from the heap too.
static _Thread_local __attribute__((tls_model("initial-exec"))) bool holds_lock;

static void take_lock(void) {
    holds_lock = true;
    mtx_lock(&lock);
}

static void release_lock(void) {
    mtx_unlock(&lock);
    holds_lock = false;
}

static uintptr_t end_of(const HeapBlock *block) {
    return (uintptr_t)block->start + block->size;
}

static int compare(const void *first, const void *second) {
    const HeapBlock *a = first, *b = second;
    return end_of(a) <= (uintptr_t)b->start ? -1 : end_of(b) <= (uintptr_t)a->start;
}

static HeapBlock *touching(const void *start, size_t size) {
    HeapBlock **node = tfind(&(HeapBlock){start, .size = size}, &blocks, compare);
    return node ? *node : NULL;
}

static void forget(const void *start, size_t size) {
    for (HeapBlock *block; (block = touching(start, size)); free(block))
        tdelete(block, &blocks, compare);
}

void heap_blocks_add(const void *start, size_t size, Site site) {
    if (holds_lock)
        return;
    take_lock();
    HeapBlock *block = NEW(HeapBlock);
    *block = (HeapBlock){start, size, .site = site};
    forget(start, size);
    tsearch(block, &blocks, compare);
    release_lock();
}

void heap_blocks_remove(const void *start) {
    if (holds_lock || !__atomic_load_n(&blocks, __ATOMIC_RELAXED))
        return;
    take_lock();
    forget(start, 1);
    release_lock();
}

HeapBlock heap_block_at(const void *address) {
    if (holds_lock)
        return (HeapBlock){0};
    take_lock();
    const HeapBlock *block = touching(address, 1);
    HeapBlock found = block ? *block : (HeapBlock){0};
    release_lock();
    return found;
}

void heap_blocks_note_delivery(const void *start) {
    take_lock();
    HeapBlock *block = touching(start, 1);
    if (block)
        block->has_delivery = true;
    release_lock();
}

__attribute__((constructor)) static void on_load(void) {
    pthread_atfork(take_lock, release_lock, release_lock);
}
