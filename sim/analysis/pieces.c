#include "sim/analysis/pieces.h"

void add_work(Operation *job, const Operation *piece) {
    FOR_EACH (footprint, piece->footprints) {
        Footprint copy = *footprint;
        copy.ranges = (ByteRanges){0};
        FOR_EACH (range, footprint->ranges)
            PUSH(copy.ranges, *range);
        PUSH(job->footprints, copy);
    }
    FOR_EACH (line, piece->traffic)
        PUSH(job->traffic, *line);
    FOR_EACH (reach, piece->reaches)
        PUSH(job->reaches, *reach);
    FOR_EACH (shipment, piece->shipments)
        PUSH(job->shipments, *shipment);
    job->cost.seconds += piece->cost.seconds;
    if (piece->cost.share > 0)
        job->cost.share = piece->cost.share;
}

// A kernel whose flags nothing else uses is timed as if it had none.
void gather_pieces(Trace *trace) {
    Operation *all = trace->operations.items;
    FOR_EACH (operation, trace->operations) {
        Operation *job = operation->job ? &all[operation->job - 1] : NULL;
        if (job && job->kind == OPERATION_KERNEL) {
            add_work(job, operation);
            job->in_pieces |= operation->busy > 0 || operation->by_luck;
        }
        FOR_EACH (id, operation->met) {
            OperationId other = all[*id - 1].job;
            if (other == operation->job)
                continue;
            if (job && job->kind == OPERATION_KERNEL)
                job->in_pieces = true;
            if (other && all[other - 1].kind == OPERATION_KERNEL)
                all[other - 1].in_pieces = true;
        }
    }
}
