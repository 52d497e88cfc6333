#include "sim/runtime/nccl/connections.h"

#include "sim/runtime/base/process.h"
#include "sim/runtime/nccl/parcel.h"
#include "sim/runtime/queue/waiting.h"

#include <stdio.h>

typedef struct {
    const Communicator *comm;
    const Call *call;
} Connection;

// Whether the rank has made a call of this kind, for this peer.
static _Atomic bool *offer_of(const Communicator *comm, CallKind kind, int rank, int peer) {
    if (kind == CALL_RECEIVE)
        return &message_post(comm, peer, rank)->taker_has_called;
    return &(kind == CALL_SEND ? message_post(comm, rank, peer) : collective_post(comm, rank))
                ->owner_has_called;
}

void connections_offer(const Communicator *comm, const Calls *calls) {
    FOR_EACH (call, *calls) {
        _Atomic bool *offer = offer_of(comm, call->terms.kind, comm->rank, call->terms.root);
        if (!*offer) {
            *offer = true;
            note_change();
        }
    }
}

// Or the number of ranks. Calls for several of a process's own GPUs are agreement.h's business.
static int first_unconnected(const Connection *connection) {
    const Communicator *comm = connection->comm;
    const Terms *terms = &connection->call->terms;
    CallKind answer = terms->kind == CALL_SEND      ? CALL_RECEIVE
                      : terms->kind == CALL_RECEIVE ? CALL_SEND
                                                    : terms->kind;
    for (int rank = 0; comm->posts && rank < comm->ranks; rank++)
        if ((!is_message(terms) || rank == terms->root) &&
            comm->peers[rank].process != this_rank() && !*offer_of(comm, answer, rank, comm->rank))
            return rank;
    return comm->ranks;
}

static bool is_made(void *state) {
    const Connection *connection = state;
    return first_unconnected(connection) == connection->comm->ranks;
}

static void explain(const void *state, Blockage *blockage) {
    const Connection *connection = state;
    const Communicator *comm = connection->comm;
    blockage->place = connection->call->terms.place;
    blockage->is_effect = !executor_is_idle(); // or else the call was captured
    snprintf(blockage->who, sizeof blockage->who, "%s", connection->call->name);
    snprintf(blockage->what, sizeof blockage->what,
             "also holds up the host, since it first has to connect to rank %d",
             comm->peers[first_unconnected(connection) % comm->ranks].process);
}

void connections_await(const Communicator *comm, const Calls *calls) {
    for (size_t i = 0; comm->blocking && i < calls->count; i++)
        wait_until(&(Condition){is_made, explain}, &(Connection){comm, &calls->items[i]});
}
