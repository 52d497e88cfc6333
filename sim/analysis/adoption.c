#include "sim/analysis/adoption.h"

int process_of_rank(const Trace *whole, int rank) {
    // Origins are in the order of their ranks, and most ranks have one.
    size_t first = (size_t)rank < whole->origins.count ? (size_t)rank : 0;
    while (first > 0 && whole->origins.items[first - 1].rank >= rank)
        first--;
    for (size_t i = first; i < whole->origins.count; i++)
        if (whole->origins.items[i].rank == rank && whole->origins.items[i].has_operations)
            return (int)i;
    return NO_PROCESS;
}

// Host memory keeps its alias, since a process's host memory is one space of addresses anyway.
static uint32_t merged_buffer(const Trace *whole, const Origin *origin, uint32_t id) {
    if (id == 0 || id >= origin->buffer_count)
        return 0;
    const Buffer *buffer = &whole->buffers.items[id + origin->buffer_offset];
    const Origin *owner = &whole->origins.items[buffer->process];
    bool known = buffer->is_alias && owner->rank == buffer->owner && on_device(buffer->kind) &&
                 buffer->owners_id >= 1 && buffer->owners_id < owner->buffer_count;
    return known ? buffer->owners_id + owner->buffer_offset : id + origin->buffer_offset;
}

static void renumber_list(OperationIds *ids, int process, NewId *new_id, void *context) {
    size_t kept = 0;
    FOR_EACH (id, *ids)
        kept += (ids->items[kept] = new_id(context, process, *id)) != 0;
    ids->count = kept;
}

void renumber_edges(Operation *operation, int process, NewId *new_id, void *context) {
    renumber_list(&operation->after, process, new_id, context);
    renumber_list(&operation->met, process, new_id, context);
    OperationId *single[] = {&operation->request, &operation->matched, &operation->job};
    for (size_t i = 0; i < COUNT_OF(single); i++)
        *single[i] = *single[i] ? new_id(context, process, *single[i]) : 0;
    operation->matched = operation->request ? operation->matched : 0;
}

void adopt_operation(const Trace *whole, Operation *operation, int process, NewId *new_id,
                     void *context) {
    const Origin *origin = &whole->origins.items[process];
    renumber_edges(operation, process, new_id, context);
    FOR_EACH (stamp, operation->remote) {
        int other = process_of_rank(whole, stamp->rank);
        OperationId id = other == NO_PROCESS ? 0 : new_id(context, other, stamp->operation);
        if (!id)
            continue;
        PUSH(operation->after, id);
        // A note only says what MPI might have waited for.
        if (operation->kind != OPERATION_NOTE && !operation->by_luck)
            PUSH(operation->met, id);
        if (operation->request)
            operation->matched = id;
    }
    LIST_FREE(operation->remote);
    FOR_EACH (footprint, operation->footprints)
        footprint->buffer = merged_buffer(whole, origin, footprint->buffer);
    FOR_EACH (transfer, operation->open) {
        transfer->footprint.buffer = merged_buffer(whole, origin, transfer->footprint.buffer);
        transfer->signal.buffer = merged_buffer(whole, origin, (uint32_t)transfer->signal.buffer);
    }
    FOR_EACH (use, operation->signals)
        use->word.buffer = merged_buffer(whole, origin, (uint32_t)use->word.buffer);
    FOR_EACH (reach, operation->reaches)
        reach->buffer = merged_buffer(whole, origin, reach->buffer);
    operation->site.process = process;
    operation->rank = origin->rank;
    operation->node = origin->node;
}
