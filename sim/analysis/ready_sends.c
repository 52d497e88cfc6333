#include "sim/analysis/ready_sends.h"

#include "sim/analysis/sure_order.h"
#include "support/text.h"

static bool is_ready_send(const Operation *operation) {
    return operation->kind == OPERATION_SEND &&
           (equal(operation->name, "MPI_Rsend") || equal(operation->name, "MPI_Irsend"));
}

static void report(Trace *trace, const Operation *send, const Operation *receive) {
    PUSH(trace->findings,
         {.kind = "mpi-error",
          .severity = SEVERITY_ERROR,
          .message = arena_format(&trace->strings,
                                  "rank %d: %s may start before rank %d has posted its receive",
                                  send->rank, send->name, receive->rank),
          .advice = "Let the receiver say that it is ready, with a barrier or a message after its "
                    "MPI_Irecv. Or use a standard send.",
          .location_count = 2,
          .locations = {{send->site, "sent here"}, {receive->site, "received here"}}});
}

void find_early_ready_sends(Trace *trace, OperationId since) {
    const Operation *all = trace->operations.items;
    OperationId *receive_of = NULL; // by the id of a ready send
    FOR_EACH (wait, trace->operations) {
        if (!wait->matched || wait->request <= since || !is_ready_send(&all[wait->matched - 1]))
            continue;
        receive_of =
            receive_of ? receive_of : allocate(trace->operations.count + 1, sizeof *receive_of);
        receive_of[wait->matched] = wait->request;
    }
    if (!receive_of)
        return;
    int *lanes = allocate(trace->operations.count + 1, sizeof *lanes);
    SureOrder *order = sure_order_create(trace, true);
    FOR_EACH (operation, trace->operations) {
        Place place = sure_order_step(order, operation).call;
        OperationId receive = receive_of[operation->id];
        lanes[operation->id] = place.lane;
        if (receive && clock_at(place.clock, lanes[receive]) < receive) {
            report(trace, operation, &all[receive - 1]);
            break;
        }
    }
    sure_order_free(order);
    free(lanes);
    free(receive_of);
}
