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
    const Trace *trace = trial_trace(trial);
    uint64_t output = (uint64_t)setting(&trial->report, "output_address");
    uint64_t totals[MOST_GPUS] = {0};
    bool inside = false, direct = false;
    FOR_EACH (operation, trace->operations) {
        if (operation->kind == OPERATION_MARK && (inside = equal(operation->name, phase))) {
            owners = (Owners){0};
            memset(totals, 0, sizeof totals);
        }
        if (!inside || operation->kind != OPERATION_COPY || operation->route != ROUTE_DOWN)
            continue;
        const Footprint *from = &operation->footprints.items[0], *to = from + 1;
        int gpu = trace->buffers.items[from->buffer].device;
        uint64_t offset =
            trace->buffers.items[to->buffer].address + to->ranges.items[0].offset - output;
        totals[gpu] += to->bytes;
        if (offset < output_bytes) {
            widen(&owners, gpu, offset, offset + to->bytes);
            direct = true;
        }
    }
    // Copies into a buffer of the answer's own still show how much each GPU holds.
    uint64_t offset = 0;
    for (int gpu = 0; !direct && gpu < MOST_GPUS; offset += totals[gpu++])
        widen(&owners, gpu, offset, offset + totals[gpu]);
    return direct || offset == output_bytes ? owners : (Owners){0};
}

int owner_at(const Owners *owners, uint64_t offset) {
    for (int gpu = MOST_GPUS - 1; gpu >= 0; gpu--)
        if (offset >= owners->start[gpu] && offset < owners->end[gpu])
            return gpu;
    return -1;
}
