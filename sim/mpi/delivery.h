// Carries the accesses that are open to their targets, and brings back the replies.
#ifndef HALOLAB_SIM_MPI_DELIVERY_H
#define HALOLAB_SIM_MPI_DELIVERY_H

#include "sim/mpi/access.h"
#include "sim/mpi/loan.h"

typedef struct OpenAccess {
    RemoteAccess asked;
    RankCall origin;
    Stamp send, receive; // the latter's operation is 0 once a wait has completed it
    bool left_origin;    // a wait has completed the send
    struct AccessTask *task;
    HostSpans pieces; // of the target's part
    Text bytes;       // that it brings; once delivered, that it has fetched
    bool delivered;
    Holes holes; // among those bytes
    Loan brought, compared, result;
    LIST(Stamp) acquired;
} OpenAccess;

// Has the targets carry out all that is waiting for them, in order. With the window's lock held.
void accesses_deliver(const char *call, const Window *window, RankSet targets);

#endif
