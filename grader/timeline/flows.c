#include "grader/timeline/flows.h"

#include "grader/timeline/steps.h"
#include "sim/analysis/lanes.h"
#include "sim/analysis/requests.h"

typedef struct {
    const Trace *trace;
    Flows flows;
    bool in_phase;
} Tally;

static int by_way(const void *one, const void *other) {
    const Flow *a = one, *b = other;
    const int differences[] = {a->from.node - b->from.node, a->from.device - b->from.device,
                               a->to.node - b->to.node, a->to.device - b->to.device,
                               (int)a->means - (int)b->means};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i];
    return 0;
}

static void add_flow(Tally *tally, Memory from, Memory to, Means means, uint64_t bytes) {
    Flow way = {.from = from, .to = to, .means = means}, *found = NULL;
    if (bytes == 0)
        return;
    FOR_EACH (flow, tally->flows)
        if (by_way(flow, &way) == 0)
            found = flow;
    if (!found) {
        PUSH(tally->flows, way);
        found = &LAST(tally->flows);
    }
    found->in_run += (double)bytes;
    found->in_phase += tally->in_phase ? (double)bytes : 0;
}

static Memory place_of(const Tally *tally, const Operation *operation, size_t footprint) {
    if (footprint >= operation->footprints.count)
        return (Memory){operation->node, HOST};
    const Buffer *buffer =
        &tally->trace->buffers.items[operation->footprints.items[footprint].buffer];
    return (Memory){operation->node, on_device(buffer->kind) ? buffer->device : HOST};
}

static void add_copy(Tally *tally, const Operation *copy) {
    Memory from = place_of(tally, copy, 0), to = place_of(tally, copy, 1);
    if (from.device != to.device)
        add_flow(tally, from, to, copy->route == ROUTE_STAGED ? BY_STAGED_COPY : BY_COPY,
                 bytes_touched(copy, true));
}

// The trace does not say where managed memory lay.
static void add_kernel(Tally *tally, const Operation *kernel) {
    Memory own = {kernel->node, kernel->device};
    Means means = kernel->library == LIBRARY_NCCL ? BY_NCCL : BY_KERNEL;
    FOR_EACH (shipment, kernel->shipments) {
        Memory other = {shipment->node, shipment->device};
        add_flow(tally, shipment->inward ? other : own, shipment->inward ? own : other, means,
                 shipment->bytes);
    }
    for (size_t i = 0; i < kernel->footprints.count; i++) {
        const Footprint *footprint = &kernel->footprints.items[i];
        Memory other = place_of(tally, kernel, i);
        if (other.device != own.device && !footprint->afar &&
            tally->trace->buffers.items[footprint->buffer].kind != MEMORY_MANAGED)
            add_flow(tally, footprint->write ? own : other, footprint->write ? other : own,
                     BY_KERNEL, footprint->bytes);
    }
}

static void add_operation(Tally *tally, const Operation *operation) {
    if (operation->kind == OPERATION_COPY) {
        add_copy(tally, operation);
    } else if (operation->kind == OPERATION_KERNEL) {
        add_kernel(tally, operation);
    } else if (operation->kind == OPERATION_COLLECTIVE) {
        Memory own = place_of(tally, operation, 0);
        add_flow(tally, own, own, BY_COLLECTIVE, bytes_touched(operation, false));
    } else if (completes_receive(tally->trace, operation)) {
        const Operation *send = &tally->trace->operations.items[operation->matched - 1];
        add_flow(tally, place_of(tally, send, 0), place_of(tally, operation, 0), BY_MESSAGE,
                 bytes_touched(send, false));
    }
}

Flows flows_of(const Trace *trace, const char *phase) {
    Tally tally = {.trace = trace};
    Operations inside = last_phase(trace, phase);
    size_t next = 0;
    FOR_EACH (operation, trace->operations) {
        tally.in_phase = next < inside.count && inside.items[next] == operation;
        next += tally.in_phase;
        add_operation(&tally, operation);
    }
    LIST_FREE(inside);
    if (tally.flows.count > 0)
        qsort(tally.flows.items, tally.flows.count, sizeof(Flow), by_way);
    return tally.flows;
}
