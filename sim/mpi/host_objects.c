#include "sim/mpi/host_objects.h"

#include <pthread.h>
#include <search.h>
#include <threads.h>

// The program's live blocks. No two overlap, so a range finds one that it touches.
static void *blocks;
static mtx_t lock;
// The tree's own nodes come from the heap too.
static _Thread_local __attribute__((tls_model("initial-exec"))) bool holds_lock;

static void take_lock(void) {
    mtx_lock(&lock);
    holds_lock = true;
}

static void release_lock(void) {
    holds_lock = false;
    mtx_unlock(&lock);
}

static uintptr_t end_of(const HostBytes *bytes) {
    return (uintptr_t)bytes->start + bytes->bytes;
}

static int compare(const void *first, const void *second) {
    const HostBytes *a = first, *b = second;
    return end_of(a) <= (uintptr_t)b->start ? -1 : end_of(b) <= (uintptr_t)a->start;
}

static HostObject *touching(HostBytes range) {
    HostObject **node = tfind(&range, &blocks, compare);
    return node ? *node : NULL;
}

static void forget(HostBytes range) {
    for (HostObject *block; (block = touching(range)); free(block))
        tdelete(block, &blocks, compare);
}

static void note_taken(const void *start, size_t size, Site site) {
    take_lock();
    HostObject *block = NEW(HostObject);
    *block = (HostObject){{start, size}, .site = site};
    forget(block->bytes);
    tsearch(block, &blocks, compare);
    release_lock();
}

static void note_given_back(const void *start) {
    if (holds_lock)
        return;
    take_lock();
    forget((HostBytes){start, 1});
    release_lock();
}

__attribute__((constructor)) static void follow_heap(void) {
    pthread_atfork(take_lock, release_lock, release_lock);
    halolab_sim_observe_heap((HeapObserver){note_taken, note_given_back});
}

Holder object_holding(HostBytes span) {
    take_lock();
    const HostObject *block = touching((HostBytes){span.start, 1});
    HostObject found = block && end_of(&span) > end_of(&block->bytes) ? *block : (HostObject){0};
    release_lock();
    return block ? (Holder){.overrun = found} : variable_holding(span);
}

void check_array(const char *call, const void *array, int count, size_t element_bytes) {
    HostBytes span = {array, (size_t)count * element_bytes};
    HostObject object = array && count > 1 ? object_holding(span).overrun : (HostObject){0};
    if (object.bytes.start)
        halolab_sim_report_overrun(call, span, (size_t)count, &object);
}
