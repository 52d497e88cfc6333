#include "sim/runtime/memory/unwritten_on_host.h"

#include "sim/ptx/bytes/host_poison.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/memory/backing.h"
#include "sim/runtime/memory/unwritten_values.h"
#include "sim/trace/overlap.h"

#include <string.h>

enum { MOST_ARRIVALS = 64, MOST_RANGES = 64 };

// What one call brought with one mark.
typedef struct {
    ByteRanges ranges;
    Mark mark;
    Site copy;
    int thread;
    long call;
} Arrival;

static mtx_t lock;
static Arrival arrivals[MOST_ARRIVALS];
int unwritten_arrival_count;

static void remove_arrival(Arrival *arrival) {
    LIST_FREE(arrival->ranges);
    *arrival = arrivals[--unwritten_arrival_count];
}

void unwritten_on_host_add(const void *start, size_t size, Mark mark) {
    HOLD(lock);
    Arrival *arrival = unwritten_arrival_count > 0 ? &arrivals[unwritten_arrival_count - 1] : NULL;
    if (!arrival || arrival->mark != mark || arrival->thread != this_thread.id ||
        arrival->call != this_thread.calls) {
        if (unwritten_arrival_count == MOST_ARRIVALS)
            remove_arrival(arrivals);
        arrival = &arrivals[unwritten_arrival_count++];
        *arrival = (Arrival){{0}, mark, call_site(), this_thread.id, this_thread.calls};
    }
    if (arrival->ranges.count < MOST_RANGES)
        byte_ranges_add(&arrival->ranges, (uintptr_t)start, size);
}

static uint64_t first_byte_in(const Arrival *arrival, ByteRange range) {
    FOR_EACH (own, arrival->ranges) {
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
    for (int i = unwritten_arrival_count; i-- > 0;)
        if (first_byte_in(&arrivals[i], range) != NO_BYTE)
            remove_arrival(&arrivals[i]);
}

// Overwritten bytes are told by their value, unless the program has written that very value.
void unwritten_on_host_note_write(ByteRange range) {
    HOLD(lock);
    for (int i = unwritten_arrival_count; i-- > 0;) {
        uint64_t start = first_byte_in(&arrivals[i], range),
                 end = range_end(LAST(arrivals[i].ranges));
        end = end < range_end(range) ? end : range_end(range);
        if (start < end &&
            (range.count > 1 || memchr((void *)(uintptr_t)start, POISON, end - start)))
            remove_arrival(&arrivals[i]);
    }
}

// What came from pinned or managed memory has the poison of those.
static bool is_poison_byte(uint64_t address) {
    const uint8_t *byte = (const uint8_t *)(uintptr_t)address;
    return *byte == POISON || is_in_poisoned_word(byte);
}

static bool is_poison(uint64_t start, uint64_t end) {
    while (start < end && is_poison_byte(start))
        start++;
    return start == end;
}

bool looks_unwritten(const void *start, size_t size) {
    return is_poison((uintptr_t)start, (uintptr_t)start + size);
}

static void add_pieces(Stretches *found, ByteRange range, Mark mark, uint64_t start, uint64_t end) {
    for (uint64_t piece = 0; piece < range.count; piece++) {
        uint64_t from = range.offset + piece * range.stride, to = from + range.length;
        from = from > start ? from : start;
        to = to < end ? to : end;
        if (from < to && is_poison(from, to))
            PUSH(*found, {from - start, to - from, mark});
    }
}

Stretches unwritten_on_host_within(const void *start, size_t size) {
    Stretches found = {0};
    if (!unwritten_on_host_exists())
        return found;
    ByteRange whole = {(uintptr_t)start, size, 0, 1};
    HOLD(lock);
    for (const Arrival *arrival = arrivals; arrival < arrivals + unwritten_arrival_count; arrival++)
        FOR_EACH (range, arrival->ranges)
            if (first_common_byte(*range, whole) != NO_BYTE)
                add_pieces(&found, *range, arrival->mark, whole.offset, range_end(whole));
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
    for (const Arrival *arrival = arrivals; arrival < arrivals + unwritten_arrival_count; arrival++)
        if (first_byte_in(arrival, (ByteRange){(uintptr_t)start, size, 0, 1}) != NO_BYTE)
            return true;
    return false;
}

bool unwritten_on_host_holds(const void *start, size_t size) {
    if (!looks_unwritten(start, size))
        return false;
    HOLD(lock);
    for (const Arrival *arrival = arrivals; arrival < arrivals + unwritten_arrival_count; arrival++)
        if (is_all_poison(arrival, (uintptr_t)start, size))
            return true;
    return false;
}

static bool take_read_arrival(const Footprint *footprint, size_t size, Arrival *found) {
    HOLD(lock);
    for (Arrival *arrival = arrivals; arrival < arrivals + unwritten_arrival_count; arrival++) {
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
