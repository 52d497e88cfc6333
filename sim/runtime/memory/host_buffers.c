#include "sim/runtime/memory/host_buffers.h"

#include "sim/runtime/base/own_lock.h"

#include <pthread.h>
#include <search.h>

typedef struct {
    Span span;
    bool managed;
    ByteSet written, used; // each is created when it is first needed
} HostBuffer;

static mtx_t lock;
static void *tree;

static int compare(const void *first, const void *second) {
    const Span *a = first, *b = second;
    return a->end <= b->start ? -1 : b->end <= a->start;
}

static HostBuffer *buffer_touching(Span span) {
    HostBuffer **node = tfind(&span, &tree, compare);
    return node ? *node : NULL;
}

static Span span_of(const Allocation *allocation) {
    return (Span){allocation->buffer.address, allocation->buffer.address + allocation->buffer.size};
}

void host_buffers_add(const Allocation *allocation) {
    HostBuffer *buffer = NEW(HostBuffer);
    *buffer =
        (HostBuffer){span_of(allocation), .managed = allocation->buffer.kind == MEMORY_MANAGED};
    HOLD(lock);
    if (!tsearch(buffer, &tree, compare))
        free(buffer);
}

void host_buffers_remove(const Allocation *allocation) {
    HOLD(lock);
    HostBuffer *buffer = buffer_touching(span_of(allocation));
    if (!buffer)
        return;
    tdelete(buffer, &tree, compare);
    byte_set_free(&buffer->written);
    byte_set_free(&buffer->used);
    free(buffer);
}

bool host_buffers_exist(void) {
    return __atomic_load_n(&tree, __ATOMIC_RELAXED) != NULL;
}

bool host_buffers_hold(const void *address) {
    if (!host_buffers_exist())
        return false;
    HOLD(lock);
    return buffer_touching((Span){(uintptr_t)address, (uintptr_t)address + 1}) != NULL;
}

static void add_part(ByteSet *set, Span whole, Span piece) {
    uint64_t start = piece.start > whole.start ? piece.start : whole.start,
             end = piece.end < whole.end ? piece.end : whole.end;
    if (!set->words)
        *set = byte_set_create(whole.end - whole.start);
    byte_set_add(set, start - whole.start, end - start);
}

static void note_range(ByteRange range, bool write) {
    uint64_t last = range.offset + (range.count - 1) * range.stride;
    HostBuffer *buffer = buffer_touching((Span){range.offset, last + range.length});
    if (!buffer)
        return;
    for (uint64_t i = 0; i < range.count; i++) {
        uint64_t start = range.offset + i * range.stride;
        Span piece = {start, start + range.length};
        if (!buffer || compare(&piece, &buffer->span) != 0)
            buffer = buffer_touching(piece);
        if (buffer && write)
            add_part(&buffer->written, buffer->span, piece);
        if (buffer && buffer->managed)
            add_part(&buffer->used, buffer->span, piece);
    }
}

void host_buffers_note(const Footprint *footprint) {
    if (!__atomic_load_n(&tree, __ATOMIC_RELAXED))
        return;
    HOLD(lock);
    FOR_EACH (range, footprint->ranges)
        note_range(*range, footprint->write);
}

static ByteRanges take(const Allocation *allocation, bool written) {
    ByteRanges ranges = {0};
    HOLD(lock);
    HostBuffer *buffer = buffer_touching(span_of(allocation));
    ByteSet *set = !buffer ? NULL : written ? &buffer->written : &buffer->used;
    if (set && set->words)
        byte_set_drain(set, &ranges);
    return ranges;
}

void host_buffers_settle(Allocation *allocation) {
    ByteRanges written = take(allocation, true);
    FOR_EACH (range, written)
        for (uint64_t i = 0; i < range->count; i++)
            make_sound(&allocation->region.unwritten, range->offset + i * range->stride,
                       range->length);
    LIST_FREE(written);
}

ByteRanges host_buffers_take_used(const Allocation *allocation) {
    return take(allocation, false);
}

static void continue_as_child(void) {
    lock = (mtx_t){0};
    tree = NULL;
}

__attribute__((constructor)) static void on_load(void) {
    pthread_atfork(NULL, NULL, continue_as_child);
}
