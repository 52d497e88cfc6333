#include "sim/mpi/collective.h"

#include "sim/mpi/lifetime.h"
#include "sim/mpi/placement.h"
#include "sim/mpi/waiting.h"

#include <stdio.h>

typedef struct {
    Stamp stamp;
    char call[48]; // with its root
} Arrival;

int collective_open(Collective *collective, const char *call, MPI_Comm comm, int root) {
    *collective = (Collective){.call = call, .comm = comm, .root = root};
    TRY(PMPI_Comm_size(comm, &collective->size));
    if (collective->size > MOST_RANKS)
        halolab_sim_unsupported(phrase("a collective of more than %d ranks", MOST_RANKS).text);
    return PMPI_Comm_rank(comm, &collective->rank);
}

// Real MPI would hang, or mix up the data. Only the first rank that differs reports it, so that the
// finding does not depend on which rank mpirun ends first.
static void require_agreement(const Collective *collective, const Arrival *arrivals) {
    for (int i = 1; i < collective->size; i++) {
        if (equal(arrivals[i].call, arrivals[0].call))
            continue;
        WAIT_UNTIL(collective->call, i == collective->rank);
        stop_rank("mismatched-collective",
                  "Every rank of a communicator must make the same collective calls, in the same "
                  "order.",
                  "%s meets rank %d's %s", arrivals[i].call, arrivals[0].stamp.rank,
                  arrivals[0].call);
    }
}

static int exchange(Collective *collective, Stamp stamp) {
    Arrival own = {.stamp = stamp}, arrivals[MOST_RANKS];
    snprintf(own.call, sizeof own.call, "%s%s", collective->call,
             collective->root == NO_ROOT ? "" : phrase(" with root %d", collective->root).text);
    MPI_Request request;
    TRY(PMPI_Iallgather(&own, sizeof own, MPI_BYTE, arrivals, sizeof own, MPI_BYTE,
                        collective->comm, &request));
    int error, done;
    WAIT_UNTIL(collective->call, (error = PMPI_Test(&request, &done, MPI_STATUS_IGNORE)) || done);
    TRY(error);
    require_agreement(collective, arrivals);
    for (int i = 0; i < collective->size; i++)
        collective->stamps[i] = arrivals[i].stamp;
    return MPI_SUCCESS;
}

int collective_enter(Collective *collective, Data contributed) {
    HostCall entry = {OPERATION_COLLECTIVE, collective->call, .read = contributed.touched};
    TRY(exchange(collective, halolab_sim_record(&entry)));
    halolab_sim_blocked_in(collective->call); // it can still hang, if the counts disagree
    return MPI_SUCCESS;
}

int collective_leave(const Collective *collective, Data received, Ranks sources) {
    halolab_sim_blocked_in(NULL);
    Stamp after[MOST_RANKS];
    HostCall wait = {OPERATION_WAIT, collective->call, .written = received.touched, .after = after};
    for (int i = sources.first; i < sources.end; i++) {
        if (i == collective->rank)
            continue;
        Stamp arrival = collective->stamps[i];
        arrival.time += travel_seconds(arrival.rank, received.bytes);
        after[wait.after_count++] = arrival;
    }
    halolab_sim_record(&wait);
    return MPI_SUCCESS;
}

int collective_meet(const char *call, MPI_Comm comm) {
    Collective collective;
    Stamp stamp = {0};
    TRY(collective_open(&collective, call, comm, NO_ROOT));
    TRY(PMPI_Comm_rank(MPI_COMM_WORLD, &stamp.rank));
    return exchange(&collective, stamp);
}

int MPI_Barrier(MPI_Comm comm) {
    Collective collective;
    TRY(collective_open(&collective, __func__, comm, NO_ROOT));
    TRY(collective_enter(&collective, (Data){0})); // which is a barrier already
    return collective_leave(&collective, (Data){0}, everyone(&collective));
}
