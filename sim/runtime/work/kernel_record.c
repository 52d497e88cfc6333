#include "sim/runtime/work/kernel_record.h"

#include "sim/clock/kernel_cost.h"
#include "sim/runtime/memory/migration.h"
#include "sim/runtime/memory/stored_reals.h"
#include "sim/runtime/queue/job.h"
#include "sim/runtime/work/allocator.h"
#include "sim/runtime/work/constants.h"

#include <math.h>

static void count_memory(KernelWork *work, const Allocation *allocation, const Device *device) {
    const PtxRegion *region = &allocation->region;
    const Buffer *buffer = &allocation->buffer;
    Bursts read = byte_set_bursts(&region->read), written = byte_set_bursts(&region->written),
           updated = byte_set_bursts(&region->updated);
    updated.touched += byte_set_bursts(&region->system_updated).touched;
    double fetches = (double)(read.touched + updated.touched);
    work->fetches += fetches;
    if (buffer->kind != MEMORY_MANAGED &&
        !(on_device(buffer->kind) && buffer->device == device->index && !is_afar(buffer))) {
        *(on_device(buffer->kind) ? &work->peer_fetches : &work->host_fetches) += fetches;
        return;
    }
    // To change a part of a burst, memory reads the rest.
    uint64_t bursts = read.touched + written.touched + written.partly + 2 * updated.touched;
    work->moved_bytes += (double)bursts * BURST_BYTES;
    work->buffer_bytes += (double)buffer->size;
}

bool carries_atomics(int device, const Allocation *allocation) {
    const Buffer *buffer = &allocation->buffer;
    if (!on_device(buffer->kind))
        return buffer->kind == MEMORY_MANAGED;
    return allocation->is_symmetric || buffer->device == device ||
           has_native_atomics(device, buffer->device);
}

uint64_t add_footprint_of(Operation *operation, const Allocation *allocation, ByteSet *set,
                          Footprint model) {
    model.buffer = allocation->buffer.id;
    model.bytes = byte_set_drain(set, &model.ranges);
    if (model.bytes > 0) {
        PUSH(operation->footprints, model);
        operation_note_distance(operation, allocation);
    }
    return model.bytes;
}

static void move_reaches(Operation *operation, Allocation *allocation) {
    FOR_EACH (reach, allocation->region.reaches)
        PUSH(operation->reaches, {reach->line.file, reach->line.line, allocation->buffer.id,
                                  reach->write, reach->start, reach->end});
    LIST_FREE(allocation->region.reaches);
}

static void add_footprints(Operation *operation, Allocation *allocation, KernelWork *work) {
    PtxRegion *region = &allocation->region;
    ByteSet *sets[] = {&region->read, &region->written, &region->updated, &region->system_updated};
    size_t first = operation->footprints.count;
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        ByteSet *set = sets[i];
        Footprint model = {.write = set != &region->read,
                           .atomic = set == &region->updated || set == &region->system_updated,
                           .system_wide = set == &region->system_updated &&
                                          carries_atomics(operation->device, allocation)};
        uint64_t bytes = add_footprint_of(operation, allocation, set, model);
        work->atomic_bytes += model.atomic ? (double)bytes : 0;
    }
    stored_reals_note_launch(allocation, operation, first);
    move_reaches(operation, allocation);
    unwritten_tidy(&region->unwritten);
    allocation_leave_launch(allocation);
}

void describe_run(Operation *operation, Launch *launch, const PtxOutcome *outcome) {
    KernelWork work = {.counts = outcome->counts,
                       .blocks = volume(launch->shape.grid),
                       .block_warps = ceil(volume(launch->shape.block) / WARP_THREADS),
                       .resident_blocks = launch->resident};
    FOR_EACH (used, launch->used) {
        constant_is_read(*used, launch);
        count_memory(&work, *used, launch->device);
        migration_note_use(*used, launch->device->index);
        add_footprints(operation, *used, &work); // the allocation may not outlive this
    }
    FOR_EACH (access, outcome->traffic) {
        Traffic *sum = NULL;
        FOR_EACH (line, operation->traffic)
            if (line->file == access->line.file && line->line == access->line.line &&
                line->write == access->write)
                sum = line;
        if (!sum) {
            PUSH(operation->traffic, {access->line.file, access->line.line, access->write, 0, 0});
            sum = &LAST(operation->traffic);
        }
        sum->bytes += access->bytes;
        sum->sectors += access->sectors;
    }
    operation->cost = kernel_cost(launch->device->gpu, machine()->scale, &work);
    migration_charge(operation);
}

// Of a sampled launch, the trace keeps where its two blocks reached. Unless they were cut short,
// which sets `where`, it also keeps the traffic of a grid whose every block does as much as both.
void describe_sample(Operation *operation, Launch *launch, const PtxOutcome *outcome) {
    FOR_EACH (used, launch->used) {
        PtxRegion *region = &(*used)->region;
        move_reaches(operation, *used);
        ptx_region_free_sets(region);
        allocation_leave_launch(*used);
    }
    if (outcome->where.line.file || launch->shape.cooperative)
        return;
    FOR_EACH (access, outcome->traffic)
        PUSH(operation->traffic, {access->line.file, access->line.line, access->write,
                                  access->bytes * (uint64_t)volume(launch->shape.grid), 0});
}
