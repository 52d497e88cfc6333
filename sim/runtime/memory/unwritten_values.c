#include "sim/runtime/memory/unwritten_values.h"

#include "sim/ptx/bytes/host_poison.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/process.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/memory/backing.h"
#include "sim/runtime/memory/heap_blocks.h"
#include "sim/runtime/memory/host_buffers.h"
#include "sim/runtime/memory/host_stack.h"
#include "sim/runtime/memory/migration.h"
#include "sim/runtime/memory/stored_reals.h"
#include "sim/runtime/memory/unwritten_on_host.h"

bool follows_unwritten_values(void) {
    return !checks_are_off() && !getenv(SKIP_KERNELS_VARIABLE) && !is_sampled_run();
}

// Nothing says which bytes are from malloc, or of a local array, so the value alone must. In much
// data one word could have it by chance, and there it takes two.
static void add_poisoned_words(Stretches *found, const uint8_t *bytes, size_t size) {
    enum { WORD = sizeof(uint32_t), LITTLE_BYTES = 4096 };
    size_t at = round_up((uintptr_t)bytes, WORD) - (uintptr_t)bytes;
    bool is_local = is_host_local(bytes);
    if (size < at + WORD ||
        !(is_local || any_poisoned_word(bytes + at, (size - at) / WORD * WORD)) ||
        !follows_unwritten_values())
        return;
    for (; at + WORD <= size; at += WORD) {
        size_t start = at;
        while (at + WORD <= size &&
               (is_local ? is_unwritten_local : is_in_poisoned_word)(bytes + at))
            at += WORD;
        if (at - start >= (size > LITTLE_BYTES ? 2 * WORD : WORD))
            PUSH(*found, {start, at - start, 0});
    }
}

// What malloc left in it, and nothing has written since.
static void follow_registration(Allocation *allocation) {
    Stretches stretches = {0};
    if (allocation->buffer.address % sizeof(uint32_t) == 0 &&
        !is_host_local(allocation->region.bytes))
        add_poisoned_words(&stretches, allocation->region.bytes, allocation->buffer.size);
    if (stretches.count == 0)
        return;
    allocation->region.unwritten = unwritten_create(allocation->buffer.size);
    uint64_t from = 0;
    PUSH(stretches, {allocation->buffer.size, 0, 0});
    FOR_EACH (stretch, stretches) {
        if (stretch->offset > from)
            make_sound(&allocation->region.unwritten, from, stretch->offset - from);
        from = stretch->offset + stretch->length;
    }
    LIST_FREE(stretches);
}

void follow_allocation(Allocation *allocation) {
    MemoryKind kind = allocation->buffer.kind;
    if (is_host_buffer(allocation))
        host_buffers_add(allocation);
    if (kind == MEMORY_VARIABLE || !follows_unwritten_values())
        return;
    if (kind == MEMORY_REGISTERED)
        return follow_registration(allocation);
    allocation->region.unwritten = unwritten_create(allocation->buffer.size);
    if (is_host_buffer(allocation))
        backing_poison_host(allocation->region.bytes, allocation->buffer.size);
}

void follow_free(Allocation *allocation) {
    unwritten_on_host_forget(
        (ByteRange){allocation->buffer.address, allocation->buffer.size, 0, 1});
    if (is_host_buffer(allocation))
        host_buffers_remove(allocation);
    migration_forget(allocation);
    LIST_FREE(allocation->reals.written);
}

static bool is_on_device(LocatedBytes place) {
    return place.allocation && on_device(place.allocation->buffer.kind);
}

static uint64_t offset_of(LocatedBytes place) {
    return (uint64_t)(place.bytes - place.allocation->region.bytes);
}

// Makes sound whatever the host may have written, by code that is watched or not.
static void settle_on_host(Allocation *allocation, uint64_t from, uint64_t to) {
    PtxRegion *region = &allocation->region;
    host_buffers_settle(allocation);
    for (Stretch stretch; (stretch = first_unsound(&region->unwritten, from, to)).length > 0;) {
        from = stretch.offset + stretch.length;
        for (uint64_t at = stretch.offset, next; at < from; at = next) {
            next = round_up(at + 1, sizeof(uint32_t));
            if (!is_in_poisoned_word(region->bytes + at))
                make_sound(&region->unwritten, at, (next < from ? next : from) - at);
        }
    }
}

void follow_host_read(Allocation *allocation, const void *address, size_t size, Site site) {
    uint64_t offset = (uintptr_t)address - allocation->buffer.address;
    if (!is_host_buffer(allocation) || size > allocation->buffer.size - offset)
        return;
    settle_on_host(allocation, offset, offset + size);
    if (first_unsound(&allocation->region.unwritten, offset, offset + size).length == size)
        report_unwritten_on_host(allocation, offset, site);
}

void follow_fill(LocatedBytes to, size_t size) {
    if (!is_on_device(to)) {
        unwritten_on_host_forget((ByteRange){(uintptr_t)to.bytes, size, 0, 1});
        host_stack_note_write((ByteRange){(uintptr_t)to.bytes, size, 0, 1});
    }
    if (!to.allocation)
        return heap_blocks_note_delivery(to.bytes);
    stored_reals_forget(to.allocation);
    Unwritten *unwritten = &to.allocation->region.unwritten;
    if (size == to.allocation->buffer.size)
        unwritten_free(unwritten);
    make_sound(unwritten, offset_of(to), size);
    unwritten_tidy(unwritten);
}

// With offsets from the start of `from`, and a mark for each.
static Stretches unsound_in(LocatedBytes from, size_t size) {
    Stretches found =
        is_on_device(from) ? (Stretches){0} : unwritten_on_host_within(from.bytes, size);
    if (!from.allocation || !from.allocation->region.unwritten.sound.words)
        return found;
    uint64_t start = offset_of(from);
    if (!is_on_device(from))
        settle_on_host(from.allocation, start, start + size);
    Mark own = 0;
    for (uint64_t at = start;;) {
        Stretch stretch = first_unsound(&from.allocation->region.unwritten, at, start + size);
        if (stretch.length == 0)
            break;
        if (!stretch.mark && !own)
            own = mark_for_call(from.allocation, stretch.offset);
        PUSH(found, {stretch.offset - start, stretch.length, stretch.mark ? stretch.mark : own});
        at = stretch.offset + stretch.length;
    }
    return found;
}

static void add_unwritten_heap(Stretches *found, const uint8_t *bytes, size_t size) {
    size_t first = found->count;
    add_poisoned_words(found, bytes, size);
    for (size_t i = first; i < found->count; i++)
        found->items[i].mark =
            i > first ? found->items[first].mark
                      : mark_for_plain_source(is_host_local(bytes), found->items[i].offset);
}

void leave_unsound(LocatedBytes to, Stretch stretch) {
    if (is_on_device(to))
        make_unsound(&to.allocation->region.unwritten, to.allocation->buffer.size,
                     offset_of(to) + stretch.offset, stretch.length, stretch.mark);
    else if (!(stretch.mark & MARK_COMPUTED))
        unwritten_on_host_add(to.bytes + stretch.offset, stretch.length, stretch.mark);
}

void follow_copy(LocatedBytes to, LocatedBytes from, size_t size) {
    Stretches stretches = unsound_in(from, size);
    if (is_on_device(to) && (!from.allocation || from.allocation->buffer.kind == MEMORY_REGISTERED))
        add_unwritten_heap(&stretches, from.bytes, size);
    follow_fill(to, size);
    if (!is_on_device(to))
        report_computed(&stretches, "reaches the host", "copied to the host here");
    FOR_EACH (stretch, stretches)
        leave_unsound(to, *stretch);
    LIST_FREE(stretches);
}

void follow_host_move(void *to, LocatedBytes from, size_t size) {
    Stretches stretches = unsound_in(from, size);
    FOR_EACH (stretch, stretches)
        unwritten_on_host_add((uint8_t *)to + stretch->offset, stretch->length, stretch->mark);
    LIST_FREE(stretches);
}

Stretches follow_send(LocatedBytes from, size_t size) {
    Stretches stretches = unsound_in(from, size);
    report_computed(&stretches, "leaves the GPU in a message", "sent here");
    return stretches;
}
