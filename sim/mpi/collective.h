// What every collective does around the real one: it records what the rank contributes, exchanges
// Stamps with the others, and afterwards records what the rank received, and from whom.
#ifndef HALOLAB_SIM_MPI_COLLECTIVE_H
#define HALOLAB_SIM_MPI_COLLECTIVE_H

#include "sim/mpi/data.h"

enum { NO_ROOT = -1 };

typedef struct {
    const char *call;
    MPI_Comm comm;
    int root, rank, size;
    Stamp stamps[MOST_RANKS];
} Collective;

// The ranks from `first` up to `end`.
typedef struct {
    int first, end;
} Ranks;

int collective_open(Collective *collective, const char *call, MPI_Comm comm, int root);

// Returns when every rank has come, so that the real collective does not spin for long.
int collective_enter(Collective *collective, Data contributed);

// Only the ranks whose data it needs are sure to have entered when a rank leaves.
int collective_leave(const Collective *collective, Data received, Ranks sources);

// Waits for every rank, and records nothing.
int collective_meet(const char *call, MPI_Comm comm);

static inline bool is_root(const Collective *collective) {
    return collective->rank == collective->root;
}

static inline Ranks everyone(const Collective *collective) {
    return (Ranks){0, collective->size};
}

static inline Ranks the_root(const Collective *collective) {
    return (Ranks){collective->root, collective->root + 1};
}

#endif
