#include "sim/runtime/memory/stored_reals.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/trace/overlap.h"

void stored_reals_note_launch(Allocation *allocation, const Operation *launch,
                              size_t first_footprint) {
    PtxRegion *region = &allocation->region;
    unsigned size = region->stored_reals;
    region->stored_reals = 0;
    if (size)
        stored_reals_forget(allocation);
    // Host code and other processes write unseen.
    if ((size != sizeof(float) && size != sizeof(double)) || !on_device(allocation->buffer.kind) ||
        allocation->shared)
        return;
    StoredReals *reals = &allocation->reals;
    reals->size = size;
    reals->written.count = 0;
    for (size_t i = first_footprint; i < launch->footprints.count; i++)
        if (launch->footprints.items[i].write)
            FOR_EACH (range, launch->footprints.items[i].ranges)
                PUSH(reals->written, *range);
    FOR_EACH (reach, region->reaches)
        if (reach->write)
            reals->line = reach->line;
}

static bool has_real_at(const Allocation *allocation, uint64_t address) {
    ByteRange byte = {address - allocation->buffer.address, 1, 0, 1};
    FOR_EACH (range, allocation->reals.written)
        if (first_common_byte(*range, byte) != NO_BYTE)
            return true;
    return false;
}

void stored_reals_check(const void *pointer, size_t size, const char *type, bool reduces) {
    const Allocation *allocation = allocation_at(pointer);
    if (!allocation || !allocation->reals.size || allocation->reals.size == size ||
        allocation->shared || !has_real_at(allocation, (uintptr_t)pointer))
        return;
    const StoredReals *reals = &allocation->reals;
    Finding finding = {.kind = reduces ? "mismatched-types" : "retyped-message",
                       .severity = reduces ? SEVERITY_ERROR : SEVERITY_WARNING,
                       .advice = "The call takes the bytes as they are, and converts nothing. Name "
                                 "the type that the buffer really holds."};
    locate(&finding, call_site(), "called here");
    locate(&finding, (Site){.file = reals->line.file, .line = reals->line.line}, "stored here");
    locate(&finding, allocation->buffer.site, "allocated here");
    report(&finding, "%s names %s for %s, in which a kernel has stored %s", this_thread.call, type,
           describe_allocation(allocation).text,
           reals->size == sizeof(float) ? "floats" : "doubles");
}
