#include "sim/runtime/memory/unwritten_on_host.h"

#include "sim/ptx/bytes/host_poison.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/memory/backing.h"
#include "sim/runtime/memory/sorted_ranges.h"
#include "sim/runtime/memory/unwritten_values.h"
#include "sim/trace/overlap.h"

#include <string.h>

// What one call brought with one mark.
typedef struct {
    ByteRanges ranges; // in order
    Mark mark;
    Site copy;
    int thread;
    long call;
} Arrival;

static mtx_t lock;
static LIST(Arrival) arrivals;
int unwritten_arrival_count;

static void remove_arrival(Arrival *arrival) {
    LIST_FREE(arrival->ranges);
    *arrival = arrivals.items[--arrivals.count];
    unwritten_arrival_count = (int)arrivals.count;
}

void unwritten_on_host_add(const void *start, size_t size, Mark mark) {
    HOLD(lock);
    Site site = call_site();
    const Arrival *last = arrivals.count > 0 ? &LAST(arrivals) : NULL;
    if (!last || last->mark != mark || last->thread != this_thread.id ||
        last->call != this_thread.calls || !same_site(&last->copy, &site) ||
        (uintptr_t)start < range_end(LAST(last->ranges)))
        PUSH(arrivals, {{0}, mark, site, this_thread.id, this_thread.calls});
    byte_ranges_add(&LAST(arrivals).ranges, (uintptr_t)start, size);
    unwritten_arrival_count = (int)arrivals.count;
}

static uint64_t first_byte_in(const Arrival *arrival, ByteRange range) {
    ByteRanges near = ranges_between(&arrival->ranges, range.offset, range_end(range));
    FOR_EACH (own, near) {
        uint64_t byte = first_common_byte(*own, range);
        if (byte != NO_BYTE)
            return byte;
    }
    return NO_BYTE;
}

void unwritten_on_host_forget(ByteRange range) {
    if (!unwritten_on_host_exists())
        return;
    HOLD(lock);
    for (size_t i = arrivals.count; i-- > 0;)
        if (first_byte_in(&arrivals.items[i], range) != NO_BYTE)
            remove_arrival(&arrivals.items[i]);
}

// Overwritten bytes are told by their value, unless the program has written that very value.
void unwritten_on_host_note_write(ByteRange range) {
    HOLD(lock);
    for (size_t i = arrivals.count; i-- > 0;) {
        uint64_t start = first_byte_in(&arrivals.items[i], range),
                 end = range_end(LAST(arrivals.items[i].ranges));
        end = end < range_end(range) ? end : range_end(range);
        if (start < end &&
            (range.count > 1 || memchr((void *)(uintptr_t)start, POISON, end - start)))
            remove_arrival(&arrivals.items[i]);
    }
}

// What came from pinned or managed memory has the poison of those.
static bool is_poison_byte(uint64_t address) {
    const uint8_t *byte = (const uint8_t *)(uintptr_t)address;
    return *byte == POISON || is_in_poisoned_word(byte);
}

bool looks_unwritten(const void *start, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (!is_poison_byte((uintptr_t)start + i))
            return false;
    return true;
}

Stretches unwritten_on_host_within(const void *start, size_t size) {
    Stretches found = {0};
    if (!unwritten_on_host_exists())
        return found;
    HOLD(lock);
    FOR_EACH (arrival, arrivals) {
        Stretches pieces =
            pieces_between(&arrival->ranges, (uintptr_t)start, (uintptr_t)start + size);
        FOR_EACH (piece, pieces)
            if (looks_unwritten((const uint8_t *)start + piece->offset, piece->length))
                PUSH(found, {piece->offset, piece->length, arrival->mark});
        LIST_FREE(pieces);
    }
    return found;
}

// A wide read may take padding along. And code that is not watched may have written there since.
static bool is_all_poison(const Arrival *arrival, uint64_t byte, size_t size) {
    for (uint64_t at = byte / size * size; at < byte / size * size + size; at++)
        if (first_byte_in(arrival, (ByteRange){at, 1, 0, 1}) == NO_BYTE || !is_poison_byte(at))
            return false;
    return true;
}

bool unwritten_on_host_meets(const void *start, size_t size) {
    HOLD(lock);
    FOR_EACH (arrival, arrivals)
        if (first_byte_in(arrival, (ByteRange){(uintptr_t)start, size, 0, 1}) != NO_BYTE)
            return true;
    return false;
}

bool unwritten_on_host_holds(const void *start, size_t size) {
    if (!looks_unwritten(start, size))
        return false;
    HOLD(lock);
    FOR_EACH (arrival, arrivals)
        if (is_all_poison(arrival, (uintptr_t)start, size))
            return true;
    return false;
}

static bool take_read_arrival(const Footprint *footprint, size_t size, Arrival *found) {
    HOLD(lock);
    FOR_EACH (arrival, arrivals) {
        FOR_EACH (range, footprint->ranges) {
            uint64_t byte = first_byte_in(arrival, *range);
            if (byte != NO_BYTE && is_all_poison(arrival, byte, size)) {
                *found = *arrival;
                remove_arrival(arrival);
                return true;
            }
        }
    }
    return false;
}

void unwritten_on_host_check(const Footprint *footprint, size_t size) {
    Arrival arrival;
    if (size <= sizeof(double) && take_read_arrival(footprint, size, &arrival))
        report_unwritten_read(arrival.mark, arrival.copy, *footprint->site);
}
