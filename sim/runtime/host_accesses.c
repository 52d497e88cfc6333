#include "sim/runtime/host_accesses.h"

#include "sim/runtime/operation.h"

enum { BUCKETS = 1024 };

// What one instruction has touched. A loop's instruction usually just extends the last range.
typedef struct Trail {
    uintptr_t code;
    bool write;
    ByteRanges ranges;
    struct Trail *same_bucket;
} Trail;

typedef struct {
    Trail *buckets[BUCKETS];
    LIST(Trail *) used;
} Trails;

static _Thread_local Trails *trails __attribute__((tls_model("initial-exec")));

static int compare_offsets(const void *a, const void *b) {
    uint64_t first = ((const ByteRange *)a)->offset, second = ((const ByteRange *)b)->offset;
    return (first > second) - (first < second);
}

static bool extend(ByteRange *range, uint64_t start, uint64_t length) {
    if (start < range->offset || start > range->offset + range->length)
        return false;
    if (start + length > range->offset + range->length)
        range->length = start + length - range->offset;
    return true;
}

static void sort_and_join(ByteRanges *ranges) {
    if (!ranges->items)
        return;
    qsort(ranges->items, ranges->count, sizeof(ByteRange), compare_offsets);
    size_t kept = 0;
    FOR_EACH (range, *ranges)
        if (kept == 0 || !extend(&ranges->items[kept - 1], range->offset, range->length))
            ranges->items[kept++] = *range;
    ranges->count = kept;
}

static Trail *trail_of(uintptr_t code, bool write) {
    if (!trails)
        trails = NEW(Trails);
    Trail **slot = &trails->buckets[code % BUCKETS];
    while (*slot && ((*slot)->code != code || (*slot)->write != write))
        slot = &(*slot)->same_bucket;
    if (!*slot) {
        *slot = NEW(Trail);
        **slot = (Trail){.code = code, .write = write};
    }
    return *slot;
}

void host_access(const void *code, const void *address, size_t size, bool write) {
    Trail *trail = trail_of((uintptr_t)code - 1, write);
    ByteRanges *ranges = &trail->ranges;
    if (size == 0 || (ranges->count > 0 && extend(&LAST(*ranges), (uintptr_t)address, size)))
        return;
    if (ranges->count == 0) {
        PUSH(trails->used, trail);
    } else if (ranges->count == ranges->capacity) {
        sort_and_join(ranges);
        if (ranges->count > ranges->capacity / 2) { // or it would be sorted again at once
            ranges->capacity *= 2;
            ranges->items = reallocate(ranges->items, ranges->capacity * sizeof(ByteRange));
        }
    }
    PUSH(*ranges, {(uintptr_t)address, size, 0, 1});
}

static uint64_t bytes_in(const ByteRanges *ranges) {
    uint64_t bytes = 0;
    FOR_EACH (range, *ranges)
        bytes += range->length;
    return bytes;
}

// Its count leaves out the bytes in `counted`, which an earlier instruction touched too.
static Footprint drain(Trail *trail, ByteRanges *counted) {
    Footprint footprint = {.write = trail->write, .code = trail->code};
    uint64_t before = bytes_in(counted);
    sort_and_join(&trail->ranges);
    FOR_EACH (range, trail->ranges) {
        byte_ranges_add(&footprint.ranges, range->offset, range->length);
        PUSH(*counted, *range);
    }
    sort_and_join(counted);
    footprint.bytes = bytes_in(counted) - before;
    trail->ranges.count = 0;
    return footprint;
}

void host_accesses_record(void) {
    if (!trails || trails->used.count == 0)
        return;
    Operation operation = operation_begin(OPERATION_HOST, this_thread.device, HOST);
    operation.name = "host code";
    ByteRanges read = {0}, written = {0};
    FOR_EACH (trail, trails->used)
        PUSH(operation.footprints, drain(*trail, (*trail)->write ? &written : &read));
    LIST_FREE(read);
    LIST_FREE(written);
    trails->used.count = 0;
    this_thread.now = operation_record(&operation);
}
