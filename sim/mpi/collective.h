// What every collective does: it records what the rank contributes, meets the other ranks to
// exchange Stamps and terms, and afterwards records what the rank received, and from whom. The data
// of a blocking one go through Open MPI's own; immediate.h carries those of the others.
#ifndef HALOLAB_SIM_MPI_COLLECTIVE_H
#define HALOLAB_SIM_MPI_COLLECTIVE_H

#include "sim/mpi/data.h"
#include "sim/mpi/mailbox.h"

enum { NO_ROOT = -1 };

// What a rank gives to others, or takes from them. Sets of ranks here are of positions in the
// communicator.
typedef struct {
    Data data;
    RankSet peers;
    bool block_each; // each peer has a block of its own, or else all have the chosen one
} Share;

static inline int block_for(const Share *share, int peer) {
    return share->block_each || !share->data.chosen ? peer : lowest(share->data.chosen);
}

typedef struct {
    const char *call;
    MPI_Comm comm;
    Members members;
    int tag; // keeps MPI_Comm_create_group's meetings apart from the communicator's own
    int root, rank, size;

    // For its caller to set, if it moves data:
    Share gives, takes;
    MPI_Op op; // combines what is taken, or NULL

    // Once announced:
    OperationId in_flight;
    bool reduces_numbers; // and not structs, which may have padding
    Expected arrivals[MOST_RANKS];
    CommunicatorContext context; // once left: for a communicator that the call makes
} Collective;

int collective_open(Collective *collective, const char *call, MPI_Comm comm);
int collective_open_at(Collective *collective, const char *call, MPI_Comm comm, int root);

// Records the entry and tells the others. The collective must stay where it is until it is left.
int collective_announce(Collective *collective, bool carries_data);

// Announces it, and returns when every rank has come and they agree. So the real collective does
// not spin for long.
int collective_enter(Collective *collective);

// Only the ranks that give it any bytes are sure to have entered when a rank leaves.
int collective_leave(Collective *collective);
// For a `call` that is sure to come after the entry of `sources`. Both return MPI_SUCCESS.
int collective_leave_after(Collective *collective, const char *call, RankSet sources);
RankSet collective_sources(const Collective *collective);

// For calls that move no data. The first orders nothing.
void collective_meet(Collective *collective);
void collective_barrier(Collective *collective);

static inline bool is_root(const Collective *collective) {
    return collective->rank == collective->root;
}

static inline RankSet ranks_below(int end) {
    return end == MOST_RANKS ? ~(RankSet)0 : only(end) - 1;
}

static inline RankSet everyone(const Collective *collective) {
    return ranks_below(collective->size);
}

static inline RankSet the_others(const Collective *collective) {
    return everyone(collective) & ~only(collective->rank);
}

#endif
