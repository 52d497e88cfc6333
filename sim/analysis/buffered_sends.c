#include "sim/analysis/buffered_sends.h"

#include "sim/analysis/sure_order.h"
#include "sim/machine/machine.h"

typedef struct {
    LIST(const Operation *) sends; // that may still be in it
    uint64_t bytes;
    const Operation *too_many; // the first send that found no room
} Attached;

static void report(Trace *trace, const Attached *attached) {
    const Operation *send = attached->too_many;
    PUSH(trace->findings,
         {.kind = "mpi-error",
          .severity = SEVERITY_ERROR,
          .message = arena_format(
              &trace->strings,
              "rank %d: %s may find the attached buffer full: %zu messages that may be "
              "unreceived need %llu bytes, but it has %u",
              send->rank, send->name, attached->sends.count, (unsigned long long)attached->bytes,
              send->attached_bytes),
          .advice =
              "A message may keep its place until it is received, and only a reply or a barrier "
              "shows that. Attach room for them all, with MPI_BSEND_OVERHEAD for each.",
          .location_count = 2,
          .locations = {{send->site, "sent here"},
                        {attached->sends.items[0]->site, "the oldest was sent here"}}});
}

// `receipts` has, by the id of each send, the wait that has received it.
static void add_send(Attached *attached, const Operation *send, const Tick *receipts,
                     const Clock *clock) {
    PUSH(attached->sends, send);
    attached->bytes += send->buffered_bytes;
    if (attached->bytes <= send->attached_bytes)
        return;
    size_t kept = 0;
    FOR_EACH (each, attached->sends) {
        Tick receipt = receipts[(*each)->id];
        if (receipt.id && clock_at(clock, receipt.lane) >= receipt.id)
            attached->bytes -= (*each)->buffered_bytes;
        else
            attached->sends.items[kept++] = *each;
    }
    attached->sends.count = kept;
    if (kept > 1 && attached->bytes > send->attached_bytes)
        attached->too_many = send;
}

void find_full_attached_buffers(Trace *trace, OperationId since) {
    bool has_any = false;
    FOR_EACH (operation, trace->operations)
        has_any |= operation->buffered_bytes > 0;
    if (!has_any)
        return;
    Attached ranks[MOST_RANKS] = {0};
    Tick *receipts = allocate(trace->operations.count + 1, sizeof *receipts);
    SureOrder *order = sure_order_create(trace, true);
    FOR_EACH (operation, trace->operations) {
        Place place = sure_order_step(order, operation).call;
        Attached *attached = &ranks[operation->rank];
        receipts[operation->matched] = (Tick){place.lane, operation->id};
        if (attached->too_many || operation->id <= since)
            continue;
        if (operation->buffered_bytes > 0)
            add_send(attached, operation, receipts, place.clock);
        else if (equal(operation->name, BUFFER_DETACHED))
            attached->bytes = attached->sends.count = 0;
    }
    bool is_reported = false;
    for (Attached *attached = ranks; attached < ranks + MOST_RANKS; attached++) {
        if (attached->too_many && !is_reported)
            report(trace, attached);
        is_reported |= attached->too_many != NULL;
        LIST_FREE(attached->sends);
    }
    sure_order_free(order);
    free(receipts);
}
