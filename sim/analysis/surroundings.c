#include "sim/analysis/surroundings.h"

bool is_lasting_note(const Operation *operation) {
    return operation->kind == OPERATION_NOTE &&
           (starts_with(operation->name, "MPI_THREAD_") || equal(operation->name, UNKNOWN_ORDER) ||
            equal(operation->name, LOCKS_LEFT_OUT));
}

static const Footprint **block_at(Table *blocks, const Operation *operation,
                                  const Footprint *footprint) {
    uint64_t key[] = {(uint64_t)operation->site.process, footprint->buffer,
                      footprint->ranges.items[0].offset};
    return TABLE_AT(blocks, key, const Footprint *);
}

static bool is_on_host_heap(const Replay *replay, const Footprint *footprint) {
    return footprint->allocation &&
           !on_device(replay->whole->buffers.items[footprint->buffer].kind);
}

bool is_live_block(const Replay *replay, Table *blocks, const Operation *operation,
                   const Footprint *footprint) {
    return is_on_host_heap(replay, footprint) &&
           *block_at(blocks, operation, footprint) == footprint;
}

static void note_blocks(const Replay *replay, Table *blocks, const Operation *operation) {
    for (int frees = 0; frees < 2; frees++)
        FOR_EACH (footprint, operation->footprints)
            if (is_on_host_heap(replay, footprint) && footprint->write == frees)
                *block_at(blocks, operation, footprint) = frees ? NULL : footprint;
}

void hold_surroundings(Replay *replay, Table *blocks) {
    FOR_EACH (each, replay->held)
        if (!(*each)->is_old)
            note_blocks(replay, blocks, &(*each)->operation);
    FOR_EACH (each, replay->held) {
        const Operation *operation = &(*each)->operation;
        (*each)->is_wanted |= is_lasting_note(operation);
        FOR_EACH (footprint, operation->footprints)
            (*each)->is_wanted |= is_live_block(replay, blocks, operation, footprint);
    }
}
