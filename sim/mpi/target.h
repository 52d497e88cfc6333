// The target's side of one-sided communication, and what the packets hold.
//
// A request is a series of steps, each followed by its pieces, the ranges of its holes and the
// bytes that it brings. The reply has an Outcome for each, followed by the ranges of its holes, the
// bytes that it fetched and its Stamps.
#ifndef HALOLAB_SIM_MPI_TARGET_H
#define HALOLAB_SIM_MPI_TARGET_H

#include "sim/mpi/window.h"

typedef enum {
    EFFECT_NONE,
    EFFECT_REPLACE,
    EFFECT_COMBINE,
    EFFECT_SWAP_IF_EQUAL, // it brings the new value, and then the one to compare with
} Effect;

typedef struct {
    Window *window; // the target's
    Effect effect;
    bool fetches, atomic;
    MPI_Fint op, type; // to combine with: predefined, so the same in every rank
    size_t piece_count, bytes;
    // An atomic that fetches follows those that have changed the same place, as with a flag.
    Stamp release;
    pid_t thread;
    HoleSummary holes; // of what it brings
    RankCall origin;
} RemoteStep;

typedef struct {
    bool memory_is_freed;
    size_t stamp_count;
    HoleSummary holes; // of what it has fetched
} Outcome;

// Copies pieces, whose starts count from `base`, to or from bytes that lie end to end.
void pieces_gather(const HostSpans *pieces, const void *base, void *bytes);
void pieces_scatter(const HostSpans *pieces, void *base, const void *bytes);

// With the mailbox's lock held. Takes the request, and returns the reply.
Packet *target_serve(Packet *request);
// Rises with each, so that a rank which is busy serving need not sleep long.
uint64_t target_requests_served(void);

void target_forget(Window *window);

#endif
