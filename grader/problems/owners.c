#include "grader/problems/owners.h"

static void widen(Owners *owners, int gpu, uint64_t start, uint64_t end) {
    bool first = owners->start[gpu] == owners->end[gpu];
    if (first || start < owners->start[gpu])
        owners->start[gpu] = start;
    if (end > owners->end[gpu])
        owners->end[gpu] = end;
}

Owners owners_of_output(const Trial *trial, const char *phase, uint64_t output_bytes) {
    Owners owners = {0};
    const Trace *trace = &trial->trace;
    uint64_t output = (uint64_t)setting(&trial->report, "output_address");
    uint64_t totals[MOST_RANKS] = {0};
    bool inside[MOST_RANKS] = {false}, direct = false, by_rank = trace->ranks > 1;
    FOR_EACH (operation, trace->operations) {
        int rank = operation->rank;
        if (operation->kind == OPERATION_MARK && (inside[rank] = equal(operation->name, phase))) {
            owners = (Owners){0};
            memset(totals + rank, 0, by_rank ? sizeof totals[0] : sizeof totals);
        }
        if (!inside[rank] || operation->kind != OPERATION_COPY || operation->route != ROUTE_DOWN)
            continue;
        const Footprint *from = &operation->footprints.items[0], *to = from + 1;
        int gpu = by_rank ? rank : trace->buffers.items[from->buffer].device;
        uint64_t offset =
            trace->buffers.items[to->buffer].address + to->ranges.items[0].offset - output;
        totals[gpu] += to->bytes;
        if (!by_rank && offset < output_bytes) {
            widen(&owners, gpu, offset, offset + to->bytes);
            direct = true;
        }
    }
    // Copies into a buffer of the answer's own still show how much each GPU holds.
    uint64_t offset = 0;
    for (int gpu = 0; !direct && gpu < MOST_RANKS; offset += totals[gpu++])
        widen(&owners, gpu, offset, offset + totals[gpu]);
    owners.ranks = by_rank;
    return direct || offset == output_bytes ? owners : (Owners){0};
}

int owner_at(const Owners *owners, uint64_t offset) {
    for (int gpu = MOST_RANKS - 1; gpu >= 0; gpu--)
        if (offset >= owners->start[gpu] && offset < owners->end[gpu])
            return gpu;
    return -1;
}
